import { isBinary, type Original, type Suspect } from "@handrail/worktree-merge";
import { type FileLog, writesOf } from "../attribute/timeline/events.js";
import { type Content, isText, linesOf } from "../attribute/weave/content.js";
import { before, inEffect, isGone, type Line, type State } from "../attribute/weave/line.js";
import { ownerOf } from "../attribute/weave/owner.js";
import type { Weave } from "../attribute/weave/weave.js";
import { contentKey, type Version } from "../log/version.js";

/** A larger file is known as a copy only if it is one exactly. */
const MAX_COMPARED_BYTES = 1024 * 1024;
/** Two files as short as `{}` are alike by chance. */
const MIN_COPIED_BYTES = 4;
const MAX_VERSIONS = 4;

/** What agents have done in a file that may be the source of a copy. */
export interface Traces {
  written: string[];
  taken: string[];
}

/** A file in which a commit would add these lines. */
export function suspectOf(path: string, weave: Weave, taken: Set<Line>): Suspect | undefined {
  const added = weave.lines.filter(
    (line) => taken.has(line) && line.state.onDisk && !inEffect(line.state).isReversal,
  );
  if (!weave.onDisk || added.length === 0 || weave.isVouchedFor) return undefined;
  const written = writtenByAgents(weave);
  const at = added.reduce((latest, { state }) => Math.max(latest, ownerOf(state).at), 0);
  return {
    path,
    key: keyOf(weave.onDisk),
    isNew: !weave.inHead,
    added: added.map(({ text }) => text),
    written,
    at,
  };
}

/** The lines that agents wrote in a file, and those of the person's that they took out. */
export function tracesOf(weave: Weave): Traces {
  const isTaken = (line: Line): boolean =>
    isGone(line) &&
    !line.committed &&
    ownerOf(line.state).kind === "agent" &&
    ownerOf(before(inEffect(line.state))).kind === "person";
  return {
    written: [...writtenByAgents(weave).keys()],
    taken: weave.lines.filter(isTaken).map(({ text }) => text),
  };
}

/** The versions in which a file held work of the person's, at some time from the entry `since` on. */
export function personsVersions(file: FileLog, since: number): { version: Version; at: number }[] {
  const writes = writesOf(file);
  const versions = writes.flatMap(({ author, disk, changedAt = author.at }, index) => {
    const isLate =
      (writes[index + 1]?.author.seq ?? since) >= since || writes[index + 1]?.author.kind === "agent";
    const isOwn = author.kind === "person" && (disk.kind === "stored" || disk.kind === "unread");
    return isOwn && isLate && contentKey(disk) !== file.now.head?.id
      ? { version: disk, at: Math.min(changedAt, author.at) }
      : [];
  });
  return versions.length > MAX_VERSIONS
    ? [...versions.slice(0, MAX_VERSIONS - 1), ...versions.slice(-1)]
    : versions;
}

/** One version of a file of the person's, as the copy detector takes it. */
export function originalOf(
  file: FileLog,
  content: Content,
  head: Buffer | undefined,
  at: number,
  traces?: Traces,
): Original | undefined {
  const size = content.bytes?.length ?? content.size ?? 0;
  if (size < MIN_COPIED_BYTES) return undefined;
  const hasLines = isText(content) && size <= MAX_COMPARED_BYTES;
  const committed = hasLines && head && !isBinary(head) ? linesOf({ ...content, bytes: head }) : [];
  const last = writesOf(file).at(-1);
  return {
    path: file.path,
    key: keyOf(content),
    lines: hasLines ? linesOf(content) : [],
    others: committed.concat(traces?.written ?? []),
    taken: traces?.taken,
    isGone: last?.disk.kind === "absent" && last.author.kind === "agent",
    at,
  };
}

/** A copy of a file that was too large to read has a new stamp, and only its size to be known by. */
function keyOf({ id, size, bytes }: Content): string | undefined {
  return bytes?.length === 0 ? undefined : size === undefined ? id : `${size} bytes`;
}

/** Every line that an agent has written, with when it first did. */
function writtenByAgents({ lines }: Weave): Map<string, number> {
  const written = new Map<string, number>();
  for (const { text, state: top } of lines) {
    for (let state: State | undefined = top; state?.by; state = state.again ?? state.was) {
      const owner = state.onDisk && !state.again ? ownerOf(state) : undefined;
      if (owner?.kind === "agent") written.set(text, Math.min(owner.at, written.get(text) ?? owner.at));
    }
  }
  return written;
}
