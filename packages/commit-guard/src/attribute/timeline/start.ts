import type { Sighting } from "../../log/entry.js";
import { contentKey, NO_FILE, sameVersion, versionOf } from "../../log/version.js";
import { isStep } from "../author.js";
import { type Change, writesOf } from "./events.js";
import type { Followed, Look } from "./look.js";

/** A file that was not listed was as HEAD had it. What that is, only git can say. */
export function start(file: Followed, seq: number): void {
  file.pending = { clean: { type: "clean", seq } };
  file.events.push(file.pending.clean);
  file.disk = undefined;
}

/** Fills in a file's start, now that git has said what HEAD held. */
export function settle(file: Followed, now: Sighting, { person, isFirstWithGit }: Look): void {
  const { clean, first, isBornInStep } = file.pending ?? {};
  let version = versionOf(now.was === undefined ? now.head : now.was);
  file.pending = undefined;
  // HEAD may have taken a step's lines before git was ever asked.
  const isInHead = ({ author, disk }: Change): boolean =>
    isStep(author) && contentKey(disk ?? NO_FILE) === now.head?.id;
  if (
    clean &&
    first?.disk &&
    isFirstWithGit &&
    !sameVersion(first.disk, version) &&
    writesOf(file).some(isInHead)
  ) {
    if (first.disk.kind === "stored")
      clean.guess = { kind: "blob", id: first.disk.id, mode: first.disk.mode };
    else if (first.disk.kind === "absent") version = NO_FILE;
    file.events.push({ type: "change", author: person, head: versionOf(now.head) });
  }
  if (clean) clean.version = version;
  file.disk ??= version;
  if (!first?.disk) return;
  first.from = version;
  if (sameVersion(version, first.disk) || (version.kind === "absent" && !isBornInStep))
    first.author = { ...person, seq: first.author.seq, at: first.author.at };
}
