import type { Changes, FileStatus, Share } from "@handrail/commit-guard";
import type { Voice } from "../desk.js";
import { commitAdvice, personFor, wordConflicts, wordUnsettled } from "./decisions.js";
import { columns, type Line, lines, listing, type Style } from "./lines.js";
import { shortId, showPath, turnList } from "./text.js";

/** Each dirty file, and what needs a decision. */
export interface Status extends Pick<Changes, "conflictLines" | "presumed"> {
  files: FileStatus[];
}

const ORDER = ["person", "agent", "unclaimed"];

/** An owner in words. An agent is named only where there are several. */
export function ownerOf({ owner, id, turns = [], presumed }: Share, voice: Voice, named: boolean): string {
  if (owner !== "agent") return owner === "person" ? personFor(voice) : "unclaimed";
  const details = [turns.length > 0 && turnList(turns), presumed && "presumed"].filter(Boolean);
  return `${named && id ? shortId(id) : "agent"}${details.length > 0 ? ` (${details.join(", ")})` : ""}`;
}

/** Whether more than one agent has a share. */
export function hasSeveralAgents(shares: readonly { id?: string }[]): boolean {
  return new Set(shares.flatMap(({ id }) => id ?? [])).size > 1;
}

/** Green is the agent's alone, and yellow needs a decision. The person's own work is plain. */
export function styleOf(shares: readonly Share[]): Style | undefined {
  if (shares.some(({ owner, presumed }) => owner === "unclaimed" || presumed)) return "yellow";
  if (!shares.some(({ owner }) => owner === "agent")) return undefined;
  return shares.every(({ owner }) => owner === "agent") ? "green" : "cyan";
}

/** The answer to `status`. */
export function wordStatus({ files, conflictLines, presumed }: Status, voice: Voice): Line[] {
  if (files.length === 0) return lines("Nothing is uncommitted.");
  const named = hasSeveralAgents(files.flatMap(({ owners }) => owners));
  const table = columns(files.map((file) => rowOf(file, voice, named)));
  const sections = [
    conflictLines.length > 0
      ? lines("In conflict:", wordConflicts(conflictLines, voice), commitAdvice(conflictLines, voice))
      : [],
    wordUnsettled(presumed, voice),
    wordUnknownOwners(files, voice),
  ];
  return lines(
    files.map(({ owners, conflict }, index) => ({
      text: table[index] ?? "",
      style: conflict ? "red" : styleOf(owners),
    })),
    sections.flatMap((section) => (section.length > 0 ? lines("", section) : [])),
  );
}

function rowOf(
  { path, change, untracked, owners, staged, conflict }: FileStatus,
  voice: Voice,
  named: boolean,
): string[] {
  const stagers = staged.map((owner) => ownerOf({ owner }, voice, false)).join(", ");
  const remarks = [
    owners
      .toSorted((a, b) => ORDER.indexOf(a.owner) - ORDER.indexOf(b.owner))
      .map((share) => ownerOf(share, voice, named))
      .join(", "),
    stagers && `staged: ${stagers}`,
    conflict && "conflict",
  ];
  const state = change === "none" ? "staged" : change;
  return [untracked ? "new" : state, showPath(path), remarks.filter(Boolean).join("; ")];
}

function wordUnknownOwners(files: FileStatus[], voice: Voice): Line[] {
  const { prefix } = voice;
  const paths = files.flatMap(({ path, owners }) =>
    owners.some(({ owner }) => owner === "unclaimed") ? path : [],
  );
  return lines(
    listing("Nobody knows who changed:", paths),
    paths.length > 0 &&
      `${prefix}claim PATH gives one to the agent, and ${prefix}disown PATH to ${personFor(voice)}.`,
  );
}
