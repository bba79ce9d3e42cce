import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { exists, tolerate } from "@handrail/basics";
import { decodeText } from "@handrail/basics/text";
import type { BlameRange } from "@handrail/commit-guard";
import type { Answer, Desk, Voice } from "../desk.js";
import { type Line, lines } from "../wording/lines.js";
import { hasSeveralAgents, ownerOf, styleOf } from "../wording/status.js";
import { oneLine, shorten } from "../wording/text.js";

/** Who wrote each uncommitted line of a file. */
export async function blame(desk: Desk, path: string): Promise<Answer<{ ranges: BlameRange[] }>> {
  const ranges = await desk.guard.blame(path, desk.call);
  const file = resolve(desk.workspace, path);
  if (!(await exists(file)))
    throw new RangeError(`There is no file ${file}. ${desk.prefix}log PATH shows which turn deleted one.`);
  // A link may lead nowhere.
  const bytes = await tolerate(readFile(file), "ENOENT").catch((cause: NodeJS.ErrnoException) => {
    throw cause.code === "EISDIR" ? new RangeError(`${file} is a folder. Name one file.`, { cause }) : cause;
  });
  return { data: { ranges }, lines: wordBlame(ranges, bytes ? decodeText(bytes) : "", desk) };
}

function wordBlame(ranges: BlameRange[], text: string, voice: Voice): Line[] {
  if (ranges.length === 0 && text.includes("\0"))
    return lines(`That file is not text, so it has no lines. ${voice.prefix}status shows who changed it.`);
  if (ranges.length === 0) return lines("That file has no uncommitted lines.");
  const texts = text.includes("\0") ? ["(not text)"] : text.split(/\r?\n/);
  const named = hasSeveralAgents(ranges);
  const width = String(ranges.at(-1)?.end).length;
  return ranges.flatMap(({ start, end, turn, label, ...rest }) => {
    const share = { ...rest, turns: turn === undefined ? [] : [turn] };
    const prompt = label ? `: ${shorten(oneLine(label), 60)}` : "";
    return lines(
      { text: ownerOf(share, voice, named) + prompt, style: styleOf([share]) ?? "bold" },
      texts.slice(start - 1, end).map((line, index) => `  ${String(start + index).padStart(width)}  ${line}`),
    );
  });
}
