import type { Hunk as Edit } from "@handrail/worktree-merge";
import { turnsClaimed } from "../attribute/author.js";
import { endsOpen, isText } from "../attribute/weave/content.js";
import { type Line, textsOf } from "../attribute/weave/line.js";
import { ownerOf } from "../attribute/weave/owner.js";
import type { Weave } from "../attribute/weave/weave.js";
import type { Hunk } from "../results.js";
import { type Share, withLines } from "./commit.js";
import { formatHunk, formatPatch } from "./patch.js";

const LONG_FILE_LINES = 10_000;

/** The parts of a share, as the caller gets them. */
export function hunksOf(
  weave: Weave,
  { head, commit, parts }: Share,
  shown: (path: string) => string,
): Hunk[] {
  const path = shown(commit?.path ?? weave.path);
  const taken = new Set(parts.flatMap(({ lines }) => lines));
  const places = new Map<Line, { index: number; inHead: number; onDisk: number }>();
  let [inHead, onDisk] = [0, 0];
  for (const [index, line] of weave.lines.entries()) {
    if (taken.has(line)) places.set(line, { index, inHead, onDisk });
    inHead += Number(line.inHead);
    onDisk += Number(line.state.onDisk);
  }
  const headLines = isText(head) && isText(commit) ? textsOf(weave.lines, "head") : undefined;
  return parts.map(({ id, lines }): Hunk => {
    const text = lines.filter((line) => places.has(line));
    const [first, last] = [places.get(text[0] as Line), places.get(text.at(-1) as Line)];
    let patch: string;
    if (headLines && first && last && text.length === lines.length) {
      const span = weave.lines.slice(first.index, last.index + 1);
      const after = span
        .filter((line) => (taken.has(line) ? line.state.onDisk : line.inHead))
        .map((line) => line.text);
      patch = formatHunk(headLines, first.inHead, textsOf(span, "head").length, after);
    } else {
      const whole = formatPatch(
        path,
        head,
        parts.length === 1 ? commit : (withLines(weave, new Set(lines)) ?? null),
      );
      patch = whole.slice(whole.includes("\n@@ ") ? whole.indexOf("\n@@ ") + 1 : whole.indexOf("\n") + 1);
    }
    if (lines.some((line) => weave.name.includes(line)) && head?.path && commit?.path)
      patch = `rename from ${shown(head.path)}\nrename to ${shown(commit.path)}\n${patch}`;
    const counted = (head === null || isText(head)) && (commit === null || isText(commit)) ? text : [];
    const added = counted.filter(({ state }) => state.onDisk).length;
    const line = Math.max(1, Math.min((first?.onDisk ?? 0) + 1, onDisk));
    return {
      id,
      path,
      line,
      patch,
      added,
      removed: counted.length - added,
      turns: turnsClaimed(lines.map(({ state }) => ownerOf(state))),
    };
  });
}

/** How a share changes HEAD's lines, in a file so long that to diff it again would cost more than all the rest. */
export function editsOf({ lines }: Weave, { head, commit, taken }: Share): Edit[] | undefined {
  if (
    lines.length < LONG_FILE_LINES ||
    [head, commit].some((each) => !isText(each) || endsOpen(each) || each.path)
  )
    return undefined;
  const edits: Edit[] = [];
  let position = 0;
  for (const line of lines) {
    if (taken.has(line)) {
      if (edits.at(-1)?.end !== position) edits.push({ start: position, end: position, lines: [] });
      const edit = edits.at(-1) as Edit;
      if (line.inHead) edit.end++;
      else edit.lines.push(line.text);
    }
    position += Number(line.inHead);
  }
  // A comma that the commit mends is in no line of the weave.
  const size = lines.reduce((sum, line) => sum + (line.inHead !== taken.has(line) ? line.text.length : 0), 0);
  return size === commit?.bytes?.length ? edits : undefined;
}
