/**
 * Who made a difference. "shared": the agent and someone else both changed the line. "nobody": HEAD moved,
 * and it is not yet known whether the working file followed.
 */
export type Owner = "agent" | "person" | "unknown" | "shared" | "nobody";

/** A line that is in HEAD, in the working file, or in both. It has an owner unless it is in both. */
export interface Line {
  text: string;
  inHead: boolean;
  onDisk: boolean;
  by?: Owner;
}

/** The two versions that a list of lines holds. */
export type Side = "inHead" | "onDisk";

/** Neighbouring lines that differ between HEAD and the working file: `lines[start]` up to `lines[end]`. */
interface Run {
  start: number;
  end: number;
}

/** One version's lines. */
export function textsOf(lines: readonly Line[], side: Side): string[] {
  return lines.filter((line) => line[side]).map(({ text }) => text);
}

/** A line that is the same in HEAD and on disk. */
export function unchanged(text: string): Line {
  return { text, inHead: true, onDisk: true };
}

/** The runs of differing lines, in order. */
export function runsOf(lines: readonly Line[]): Run[] {
  const runs: Run[] = [];
  lines.forEach(({ by }, index) => {
    if (!by) return;
    const last = runs.at(-1);
    if (last?.end === index) last.end++;
    else runs.push({ start: index, end: index + 1 });
  });
  return runs;
}

/** Whether the agent had a hand in a difference. */
export function involvesAgent(owner: Owner | undefined): boolean {
  return owner === "agent" || owner === "shared";
}

/** Whether two lists of lines read the same. */
export function sameTexts(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((text, index) => text === b[index]);
}

/** Whether a line says something, unlike a blank or a bracket, which anyone might write. */
export function hasWords(text: string): boolean {
  return /[\w\x80-\xff]/.test(text);
}
