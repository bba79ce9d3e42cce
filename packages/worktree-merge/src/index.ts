export type { FilePath } from "./files/path.js";
export { readState } from "./files/read.js";
export { ABSENT, type FileState, mergeStates, sameState } from "./files/state.js";
export { diffLines, type Hunk } from "./lines/diff.js";
export { mergeLines } from "./lines/merge.js";
export { isBinary, splitLines } from "./lines/text.js";
export { type WriteResult, writeAllOrNothing } from "./write/all-or-nothing.js";
export type { FileChange } from "./write/plan.js";
