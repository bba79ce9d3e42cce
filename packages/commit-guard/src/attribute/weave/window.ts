import { splitLines } from "@handrail/worktree-merge";
import { type Author, partyOf } from "../author.js";
import { type Content, endsOpen, isText } from "./content.js";
import { before, inEffect, isGone, type Line } from "./line.js";
import { ownerOf } from "./owner.js";

/** Bytes are compared in such chunks, and a window has at least one to spare on each side. */
const CHUNK_BYTES = 16 * 1024;

/** `lines[start]` up to `lines[end]`, and what the working file now has in their place. */
interface Window {
  start: number;
  end: number;
  texts: string[];
}

/**
 * The part of a large file that holds all of a change, so that an edit of a lockfile does not cost all its lines.
 * There is none if another's removed lines lie outside it, since the change may have brought those back.
 */
export function findWindow(
  lines: Line[],
  old: Content | null,
  next: Content | null,
  author: Author,
): Window | undefined {
  if (!isText(old) || !isText(next) || endsOpen(old) || endsOpen(next)) return undefined;
  const [a, b] = [old.bytes, next.bytes];
  const room = Math.min(a.length, b.length) - CHUNK_BYTES;
  let [head, tail] = [0, 0];
  const first = (bytes: Buffer): Buffer => bytes.subarray(head, head + CHUNK_BYTES);
  const last = (bytes: Buffer): Buffer =>
    bytes.subarray(bytes.length - tail - CHUNK_BYTES, bytes.length - tail);
  while (head < room && first(a).equals(first(b))) head += CHUNK_BYTES;
  while (head + tail < room && last(a).equals(last(b))) tail += CHUNK_BYTES;
  if (head + tail <= 2 * CHUNK_BYTES) return undefined;

  const isOthers = (line: Line): boolean =>
    isGone(line) && !line.committed && partyOf(ownerOf(before(inEffect(line.state)))) !== partyOf(author);
  const skip = (from: number, step: number, bytes: number): { at: number; size: number } | undefined => {
    let [at, size] = [from, 0];
    for (let line = lines[at]; line && size + line.text.length <= bytes - CHUNK_BYTES; line = lines[at]) {
      if (line.state.onDisk) size += line.text.length;
      else if (isOthers(line)) return undefined;
      at += step;
    }
    return { at, size };
  };
  const [top, bottom] = [skip(0, 1, head), skip(lines.length - 1, -1, tail)];
  if (!top || !bottom) return undefined;
  return {
    start: top.at,
    end: bottom.at + 1,
    texts: splitLines(b.subarray(top.size, b.length - bottom.size)),
  };
}
