import { checkChoice, demand, isInside } from "@handrail/basics";
import { DEFAULT_ADVICE } from "./settings.js";
import { listed, shown } from "./wording.js";

/** Who is about to commit or undo presumed changes. */
export interface PresumedRequest {
  action: "commit" | "undo";
  /** A person can be asked. A model cannot speak for them. A script has nobody to ask. */
  by: "person" | "model" | "script";
  /** The files and folders that the caller claims or excludes in this very call. */
  settled?: readonly string[];
  /** How a model claims and excludes a file. Each is a phrase that fits after "use". */
  advice?: { claim?: string; exclude?: string };
}

/** "ask": show the message, and ask the person. "refused": stop, and give it to the model. "notice": print it and go on. */
export type PresumedReview =
  { status: "clear" } | { status: "ask" | "refused" | "notice"; paths: string[]; message: string };

/** One line for each command, with the files that changed while it ran. */
function byCommand(presumed: readonly { path: string; command?: string }[]): string[] {
  const commands = new Set(presumed.map(({ command }) => command));
  return [...commands].map((command) => {
    const paths = new Set(presumed.filter((each) => each.command === command).map(({ path }) => path));
    return `  ${listed([...paths])} (during ${command === undefined ? "a step" : `\`${shown(command)}\``})`;
  });
}

/**
 * Decides what happens before presumed changes are committed or undone. They are the agent's only because they came
 * about while one of its commands ran, so they may be a save of the person's.
 */
export function reviewPresumed(
  presumed: readonly { path: string; command?: string }[],
  request: PresumedRequest,
): PresumedReview {
  demand(Array.isArray(presumed), "presumed", "an array", presumed);
  checkChoice("action", request?.action ?? null, ["commit", "undo"]);
  checkChoice("by", request.by ?? null, ["person", "model", "script"]);
  const { action, by, settled = [], advice = {} } = request;
  const open = presumed.filter(({ path }) => !settled.some((each) => isInside(each, path)));
  if (open.length === 0) return { status: "clear" };
  const paths = [...new Set(open.map(({ path }) => path))];
  const files = byCommand(open);
  if (by === "model") {
    const { claim = DEFAULT_ADVICE.claim, exclude = "`handrail disown PATH`" } = advice;
    const message = [
      `Nothing was ${action === "commit" ? "committed" : "undone"}, because the person may have saved these files while your command ran:`,
      ...files,
      `Look at each. If your command wrote all of its changes, use ${claim}. If not, or if you cannot tell, use ${exclude}. Then try again.`,
    ];
    return { status: "refused", paths, message: message.join("\n") };
  }
  const message = [
    "These files count as the agent's only because they changed while its command ran:",
    ...files,
    `Anything that you saved in them meanwhile is ${action === "commit" ? "committed" : "taken back"} too.`,
  ];
  return { status: by === "person" ? "ask" : "notice", paths, message: message.join("\n") };
}
