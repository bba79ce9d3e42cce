import { type HunkChoice, type HunkPicker, lines, patchLines } from "@handrail/review";
import { ask } from "./confirm.js";
import { note, showLines } from "./output.js";

const KEYS = new Map<string, { choice: HunkChoice; help: string }>([
  ["y", { choice: "yes", help: "commit this hunk" }],
  ["n", { choice: "no", help: "leave it for later" }],
  ["q", { choice: "quit", help: "leave it and all that follow, and commit those chosen so far" }],
  ["a", { choice: "all", help: "commit it and the rest of this file" }],
  ["d", { choice: "none", help: "leave it and the rest of this file" }],
  ["k", { choice: "back", help: "go back to the hunk before" }],
]);

/** Asks about a hunk with the keys of `git add -p`. As there, the answers may come from a pipe. */
export const pickHunk: HunkPicker = async ({ patch }, title) => {
  showLines(lines({ text: title, style: "bold" }, patchLines(patch)), process.stderr);
  for (;;) {
    const answer = await ask(`Commit this hunk [${[...KEYS.keys()].join(",")},?]? `);
    const choice = answer === undefined ? "quit" : KEYS.get(answer.charAt(0))?.choice;
    if (choice) return choice;
    note([...KEYS].map(([key, { help }]) => `${key} - ${help}`));
  }
};
