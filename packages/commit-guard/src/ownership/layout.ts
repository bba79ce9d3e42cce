import { diffLines, splitLines } from "@handrail/worktree-merge";
import type { Line } from "./line.js";

/**
 * `before`, whose lines are `owned`, with the agent's lines laid out as in `after`. Only white space, quotes,
 * commas and semicolons may differ, so that nothing that the person wrote or saved meanwhile can come along.
 */
export function withAgentsLayout(owned: readonly Line[], before: Buffer, after: Buffer): Buffer {
  const old = splitLines(before);
  const isAgents = (index: number): boolean =>
    owned[index]?.by === "agent" && gistOf([owned[index].text]) === gistOf(old.slice(index, index + 1));
  const result = [...old];
  const take = (start: number, end: number, lines: readonly string[]): boolean => {
    const replaced = old.slice(start, end);
    if (gistOf(replaced) === "" || gistOf(replaced) !== gistOf(lines)) return false;
    if (!replaced.every((_, offset) => isAgents(start + offset))) return false;
    result.fill("", start, end)[start] = lines.join("");
    return true;
  };
  for (const { start, end, lines } of diffLines(old, splitLines(after))) {
    if (take(start, end, lines) || lines.length !== end - start) continue;
    for (const [offset, line] of lines.entries()) take(start + offset, start + offset + 1, [line]);
  }
  return Buffer.from(result.join(""), "latin1");
}

function gistOf(lines: readonly string[]): string {
  return lines.join("").replace(/[ \t\r\n"',;]/g, "");
}
