import { diffLines, type Hunk, isBinary, splitLines } from "@handrail/worktree-merge";
import type { Content } from "../attribute/weave/content.js";
import { quotePath } from "../checkout/paths.js";

const CONTEXT = 3;

/** One file's diff in git's format, from its hunks if they are `known`. Bytes that are not UTF-8 are shown as U+FFFD. */
export function formatPatch(path: string, from: Content | null, to: Content | null, known?: Hunk[]): string {
  // Git shows a file that became a link, or the reverse, as a deletion and an addition.
  if (from && to && from.mode.slice(0, 3) !== to.mode.slice(0, 3))
    return formatPatch(path, from, null) + formatPatch(path, null, to);
  const [a, b] = [label(`a/${path}`), label(`b/${path}`)];
  const header = [`diff --git ${a} ${b}`];
  if (!from) header.push(`new file mode ${to?.mode}`);
  else if (!to) header.push(`deleted file mode ${from.mode}`);
  else if (from.mode !== to.mode) header.push(`old mode ${from.mode}`, `new mode ${to.mode}`);
  const [oldName, newName] = [from ? a : "/dev/null", to ? b : "/dev/null"];
  const [before, after] = [linesFor(from), linesFor(to)];
  let body = "";
  if (before && after) body = formatHunks(before, known ?? diffLines(before, after));
  else if (from?.id !== to?.id) header.push(`Binary files ${oldName} and ${newName} differ`);
  const tab = (name: string): string => (name.includes(" ") ? "\t" : "");
  if (body) header.push(`--- ${oldName}${tab(oldName)}`, `+++ ${newName}${tab(newName)}`);
  return `${header.join("\n")}\n${Buffer.from(body, "latin1").toString()}`;
}

/** Letters of any script stay readable. Only what would break the line, or steer a terminal, is quoted. */
function label(path: string): string {
  return /[\p{C}"\\]/u.test(path) ? quotePath(path) : path;
}

/** One hunk with its context. The changed lines are `removed` from HEAD's line `start` on, which counts from 0. */
export function formatHunk(head: string[], start: number, removed: number, lines: string[]): string {
  return Buffer.from(formatGroups(head, [[{ start, end: start + removed, lines }]]), "latin1").toString();
}

function linesFor(content: Content | null): string[] | undefined {
  if (!content) return [];
  return content.bytes && !isBinary(content.bytes) ? splitLines(content.bytes) : undefined;
}

function formatHunks(before: string[], hunks: Hunk[]): string {
  const groups: Hunk[][] = [];
  for (const hunk of hunks) {
    const group = groups.at(-1);
    if (group && hunk.start - (group.at(-1)?.end ?? 0) <= 2 * CONTEXT) group.push(hunk);
    else groups.push([hunk]);
  }
  return formatGroups(before, groups);
}

function formatGroups(before: string[], groups: Hunk[][]): string {
  let shift = 0;
  const formatGroup = (group: Hunk[]): string => {
    const first = Math.max(0, (group[0]?.start ?? 0) - CONTEXT);
    const last = Math.min(before.length, (group.at(-1)?.end ?? 0) + CONTEXT);
    let [text, position, growth] = ["", first, 0];
    for (const { start, end, lines } of group) {
      text +=
        marked(" ", before.slice(position, start)) +
        marked("-", before.slice(start, end)) +
        marked("+", lines);
      [position, growth] = [end, growth + lines.length - (end - start)];
    }
    const ranges = `-${range(first, last - first)} +${range(first + shift, last - first + growth)}`;
    shift += growth;
    return `@@ ${ranges} @@\n${text}${marked(" ", before.slice(position, last))}`;
  };
  return groups.map(formatGroup).join("");
}

function marked(mark: string, lines: string[]): string {
  return lines
    .map((line) => `${mark}${line}${line.endsWith("\n") ? "" : "\n\\ No newline at end of file\n"}`)
    .join("");
}

function range(start: number, length: number): string {
  return length === 1 ? `${start + 1}` : `${length === 0 ? start : start + 1},${length}`;
}
