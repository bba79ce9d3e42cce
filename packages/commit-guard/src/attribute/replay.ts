import { versionOf } from "../log/version.js";
import { reassign } from "./assign.js";
import { type Author, isStep, PERSON } from "./author.js";
import { findFetched } from "./parked.js";
import type { Change, FileEvent, FileLog, Named, Parked } from "./timeline/events.js";
import { grewFrom } from "./undo/killed.js";
import { takeBack } from "./undo/take-back.js";
import { type Content, isText, linesOf, sameContent } from "./weave/content.js";
import { write } from "./weave/disk.js";
import { moveHead } from "./weave/head.js";
import { differs, hasWords } from "./weave/line.js";
import { returnTo, unstash } from "./weave/past.js";
import { cleanWeave, type Weave } from "./weave/weave.js";

/** Where contents come from. `tracked` is the file as git knew it then, which decides what the disk cannot. */
export type Load = (version: Named, tracked?: Content | null) => Promise<Content | null>;

/** Hears of each change that a step made itself. */
type Witness = (author: Author, before: Content | null, after: Content | null) => void;

/** Plays all that happened to a file, to learn who owns which line. It holds one content at a time. */
export async function replay(file: FileLog, load: Load, witness?: Witness): Promise<Weave> {
  const { path, paths, events } = file;
  let weave: Weave | undefined;
  for (const [index, event] of events.entries()) {
    if (event.type === "clean") {
      const guess = event.guess && (await load(event.guess));
      const content = guess?.bytes ? guess : event.version && (await load(event.version));
      weave ??= cleanWeave(path, content ?? null);
      if (content === undefined) continue;
      moveHead(weave, content, PERSON, content);
      write(weave, content, PERSON);
      continue;
    }
    weave ??= cleanWeave(path, null);
    const { inHead, onDisk } = weave;
    const tracked = inHead && { ...inHead, mode: onDisk?.mode ?? inHead.mode };
    if (event.type === "assign") reassign(weave, event.entry, event.from);
    else if (event.type === "revert") {
      if (event.seen && !grewFrom(path, await load(event.disk), onDisk, await load(event.seen))) continue;
      const { entry, authors } = event.undo;
      takeBack(weave, paths, { ...entry, authors });
      write(weave, await load(event.disk, tracked), authors.at(-1) ?? PERSON);
    } else {
      const next = event.disk ? await load(event.disk, tracked) : onDisk;
      // Of several saves in a row, the store keeps only the last.
      const isPruned =
        event.disk?.kind === "stored" && !next?.bytes && isPersons(event) && isPersons(events[index + 1]);
      await play(weave, event, isPruned ? onDisk : next, load, witness);
    }
    await commitEarly(weave, events, index, load);
  }
  return weave ?? cleanWeave(path, null);
}

function isPersons(event: FileEvent | undefined): boolean {
  return event?.type === "change" && !isStep(event.author);
}

async function play(
  weave: Weave,
  change: Change,
  next: Content | null,
  load: Load,
  witness?: Witness,
): Promise<void> {
  const { author, head, isOwnCommit, checkedOut, merged, parked = [] } = change;
  const person: Author = { ...PERSON, seq: author.seq, at: author.at };
  if (checkedOut && !keepsAnyDifference(weave, next)) write(weave, await load(checkedOut), author);
  if (head && !isOwnCommit) moveHead(weave, await load(head), person, next);
  if (merged) write(weave, await load(merged, weave.inHead), { ...person, kind: "nobody" });
  for (const each of parked) await playFetch(weave, each, { author, person, next }, load);
  const old = weave.onDisk;
  write(weave, next, author);
  if (isStep(author) && !sameContent(old, next)) {
    weave.isVouchedFor = false;
    witness?.(author, old, next);
  }
  if (head && isOwnCommit) moveHead(weave, await load(head), author);
  if (change.exposes && author.kind === "agent") weave.exposedBy = author;
}

/** Plays what a change fetched from the stash or the index, before whatever else it did. */
async function playFetch(
  weave: Weave,
  { base, object, applied, isStaged, stasher }: Parked,
  { author, person, next }: { author: Author; person: Author; next: Content | null },
  load: Load,
): Promise<void> {
  const { path, onDisk: disk } = weave;
  const [from, parked] = [await load(versionOf(base)), await load(versionOf(object))];
  for (const { content, isSure } of findFetched({ path, disk, next, base: from, parked, applied })) {
    if (!isStaged && isText(weave.onDisk) && isText(content)) {
      const hasReturned = content.id === parked?.id && returnTo(weave, content);
      if (stasher && !hasReturned) unstash(weave, stasher);
    }
    // Lines from the index stay there, so an undo may take them off the disk again.
    if (isStaged) write(weave, content, author, { owner: person, unstashes: true });
    else if (stasher?.author.kind === "agent") write(weave, content, author, { unstashes: true });
    else write(weave, content, isSure || !isStep(author) ? person : { ...author, kind: "unclaimed" });
  }
}

function keepsAnyDifference({ lines }: Weave, next: Content | null): boolean {
  const texts = new Set(linesOf(next));
  return lines.some((line) => differs(line) && line.state.onDisk && hasWords(line) && texts.has(line.text));
}

/** A step without git misses a commit. If HEAD is next seen to hold just what the file holds now, it was made now. */
async function commitEarly(weave: Weave, events: FileEvent[], index: number, load: Load): Promise<void> {
  const id = weave.onDisk?.id;
  for (let at = index + 1; at < Math.min(events.length, index + 100); at++) {
    const later = events[at];
    if (later?.type !== "change") return;
    if (!later.head) continue;
    if (at > index + 1 && "id" in later.head && later.head.id === id && !later.isOwnCommit)
      moveHead(weave, await load(later.head), PERSON);
    return;
  }
}
