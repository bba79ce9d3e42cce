import type { Button } from "../telegram/sender.js";

const LABELS = {
  yes: "Yes",
  always: "Always",
  no: "No",
  diff: "Diff",
  commit: "Commit",
  undo: "Undo",
  redo: "Redo",
  apply: "Apply",
  discard: "Discard",
  run: "Run it",
  skip: "Skip",
};

/** What a button does. */
type Action = keyof typeof LABELS;

/** The answer to a press that comes too late, or twice. */
export const NO_LONGER_OPEN = "That is no longer open.";

/** A row of buttons that all act on `target`: a request, a job, a turn or a run. */
export function buttonsFor(target: string, ...actions: Action[]): Button[] {
  return actions.map((action) => ({ label: LABELS[action], data: `${action}:${target}` }));
}

/** Reads a pressed button's data, which a client is free to make up. */
export function parsePress(data: string): { action: Action; target: string } | undefined {
  const [, action = "", target = ""] = /^([a-z]+):([\w.-]+)$/.exec(data) ?? [];
  return Object.hasOwn(LABELS, action) ? { action: action as Action, target } : undefined;
}
