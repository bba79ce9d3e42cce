import { tmpdir } from "node:os";
import { basename, join, resolve, sep } from "node:path";
import { inert } from "@handrail/basics";
import type { Sighting } from "../model/scope.js";
import { quote } from "../model/text.js";

type Harm = Exclude<Sighting, { kind: "git" | "file" }>;

const MAX_QUOTED = 120;

/** The nearest thing that works in a protected checkout. */
const INSTEAD = new Map([
  ["git mv", "Use plain `mv`: git sees the rename by itself."],
  ["git rm", "Use plain `rm`: git sees the deletion by itself."],
  ["git apply", "Use `patch -p1`, or edit the files."],
  ["git clean", "Remove the files that you made with plain `rm`, by name."],
  ["git stash", "To see a file as it was committed, use `git show HEAD:PATH`."],
]);

/** Keeps a piece of the command short, and free of anything that a terminal would act on. */
function printable(text: string): string {
  return inert(text.slice(0, MAX_QUOTED).replace(/[\t\n\ufffe\uffff]/g, "…"), () => "…");
}

/** A path as a word of a command. With forward slashes, both Git Bash and PowerShell take it. */
function word(path: string): string {
  return quote(path.replaceAll(sep, "/"));
}

function explain(sighting: Harm, root: string, certain: boolean): string {
  const checkout = `the protected checkout ${root}`;
  if (sighting.kind === "limit") {
    return `the command cannot be checked against ${checkout}, because ${sighting.reason}. Split it into simpler commands.`;
  }
  if (sighting.kind === "unreadable") {
    return `the command may make git rewrite ${checkout}, and cannot be checked, because ${printable(sighting.reason)}. Correct or simplify it.`;
  }
  const operation = `\`${printable(sighting.operation)}\``;
  if (sighting.doubt) return `${operation} may rewrite the files of ${checkout}: ${sighting.doubt}.`;
  if (!certain) {
    return `${operation} may rewrite the files of ${checkout}: its target could not be worked out without running the command. Name the folder with a literal path.`;
  }
  if (sighting.kind === "write")
    return `${operation} would write into ${checkout}. Send its output elsewhere.`;
  return `${operation} would rewrite the files of ${checkout}. ${INSTEAD.get(sighting.operation) ?? ""}`.trim();
}

/** Tells a model why its command was not run, and what to run instead. */
export function blockMessage(sighting: Harm, given: string, certain: boolean): string {
  const root = resolve(given);
  const scratch = word(join(tmpdir(), `${basename(root)}-${Math.random().toString(36).slice(2, 8)}`));
  return [
    `Blocked: ${explain(sighting, root, certain)}`,
    "To work on other revisions, make a separate checkout (it starts from HEAD, without uncommitted changes):",
    `  cd ${word(root)} && git worktree add --detach ${scratch} && cd ${scratch}`,
  ].join("\n");
}
