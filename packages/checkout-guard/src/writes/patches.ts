import { basename } from "node:path/posix";
import { each } from "../model/lookup.js";
import { hasAny } from "../model/options.js";
import { isExact } from "../model/text.js";
import { contentOf } from "../shell/redirects.js";
import { ANYTHING, NOTHING, type Rule } from "./rule.js";

/** The files that a unified diff changes, less `strip` folders of each name. Undefined if its headers are not plain. */
export function filesOfPatch(patch: string, strip: number | undefined): string[] | undefined {
  if (!isExact(patch) || /^(\*\*\* |Index: |(---|\+\+\+|diff --git) .*"|[ \t]+\+\+\+ )/m.test(patch))
    return undefined;
  const pairs = [...patch.matchAll(/^--- ([^\t\r\n]+).*\r?\n\+\+\+ ([^\t\r\n]+)/gm)].map((m) => m.slice(1));
  const gitPairs = [...patch.matchAll(/^diff --git (.*)/gm)].map(([, names = ""]) => names.split(" "));
  const names = [...pairs, ...gitPairs].flat().filter((name) => name !== "/dev/null");
  if (names.length === 0 || names.some((name) => /\s/.test(name))) return undefined;
  return names.map((name) =>
    strip === undefined ? basename(name) : name.split(/\/+/).slice(strip).join("/"),
  );
}

const patch: Rule = {
  syntax:
    "p|strip= i|input= F|fuzz= R|reverse N|forward s|silent f|force t|batch u|unified dry-run no-backup-if-mismatch",
  async writes(options, { state, scope }) {
    const known =
      /^(strip|input|fuzz|reverse|forward|silent|force|batch|unified|dry-run|no-backup-if-mismatch)$/;
    if (!options.all.every(([name]) => known.test(name))) return ANYTHING;
    if (hasAny(options, "dry-run")) return NOTHING;
    const [target, source = options.given.get("input") ?? "/dev/stdin"] = options.operands;
    const text = await contentOf(source, state, scope);
    const strip = options.given.get("strip");
    const named = filesOfPatch(text, strip === undefined ? undefined : Number(strip));
    // git's headers may rename a file, whatever the operand says.
    if (!named || (/^diff --git /m.test(text) && (target || strip !== "1"))) return ANYTHING;
    const files = target ? [target] : named;
    return { entries: files.flatMap((file) => [file, `${file}.orig`, `${file}.rej`]) };
  },
};

/** Codex's own format, which models that learnt it also type into a shell. */
const applyPatch: Rule = {
  writes(_, { args, state }) {
    const text = args[0] ?? state.stdin;
    const files = [...text.matchAll(/^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*\S)/gm)];
    const paths = files.map(([, path]) => path);
    return isExact(text) && paths.length > 0 ? { contents: paths, entries: paths } : ANYTHING;
  },
};

/** The programs that change the files that a patch names. */
export const PATCHERS: Record<string, Rule> = { patch, ...each("apply_patch applypatch", applyPatch) };
