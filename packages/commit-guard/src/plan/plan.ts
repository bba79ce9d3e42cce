import type { GitObject } from "@handrail/git-runner";
import { mapFiles } from "../checkout/files.js";
import { parentsOf, within } from "../checkout/paths.js";
import { type Content, sameContent } from "../ownership/content.js";
import { involvesAgent, type Line } from "../ownership/line.js";
import { agentsVersion, ownersOf } from "../ownership/weave.js";
import type { Version } from "../snapshot/version.js";
import { findSmuggled } from "./smuggled.js";
import type { Survey, SurveyedFile } from "./survey.js";

/** One file of a commit. Null stands for no file. */
export interface PlannedFile {
  path: string;
  head: Content | null;
  commit: Content | null;
  /** What the index holds, and what it must hold afterwards: the same, with the agent's lines. */
  index: { from: GitObject | null; to: Content | null };
  /** The working file, if the commit takes all of it. */
  whole: Version | undefined;
  /** The working file and its lines, if the commit takes only some of them. */
  part?: { version: Version; lines: readonly Line[] };
  uncertain: boolean;
}

/** What a commit would do. */
export interface Plan {
  head: string | null;
  files: PlannedFile[];
  conflicts: string[];
  unclaimed: string[];
  skipped: string[];
}

/** The caller's `include` and `exclude`. */
export interface Choice {
  include: string[];
  exclude: string[];
}

/** Decides for each file what goes into a commit. */
export async function planCommit(survey: Survey, { include, exclude }: Choice): Promise<Plan> {
  const [isIncluded, isExcluded, named] = [within(include), within(exclude), new Set(include)];
  const smuggled = await findSmuggled(survey);
  const files: PlannedFile[] = [];
  const conflicts: string[] = [];
  const unclaimed: string[] = [];
  await mapFiles(survey.files, (file) => {
    const { path, history, edits } = file;
    const owners = [...ownersOf(history.weave)];
    const isUnclaimed =
      owners.includes("unknown") || (owners.includes("shared") && edits.at(-1)?.owner === "unknown");
    if (!isUnclaimed && !owners.some(involvesAgent)) return;
    const separated = smuggled.has(path) ? "conflict" : separate(survey, file);
    const takesWhole =
      !isExcluded(path) &&
      (named.has(path) || (isIncluded(path) && (isUnclaimed || separated === "conflict")));
    if (isUnclaimed && !takesWhole) unclaimed.push(path);
    if (isExcluded(path)) return;
    const planned = takesWhole ? takeWhole(survey, file) : separated;
    if (planned === "conflict") conflicts.push(path);
    else if (!sameContent(planned.head, planned.commit)) files.push(planned);
  });
  const blocked = new Set(findBlocked(survey, files));
  return {
    head: survey.snapshot.head,
    files: files.filter(({ path }) => !blocked.has(path)).sort((a, b) => (a.path < b.path ? -1 : 1)),
    conflicts: [...conflicts, ...blocked],
    unclaimed,
    skipped: [...survey.nested, ...findIndexOnly(survey).filter((path) => !isExcluded(path))],
  };
}

/** The files that a step changed in the index in a way that no commit of working files takes. */
function findIndexOnly({ record, files }: Survey): string[] {
  // Where git does not trust the disk's modes, the staged one is the working file's too.
  const modes = new Map(files.map(({ path, history }) => [path, history.weave.onDisk?.mode]));
  const left = record.indexOnly?.filter(({ path, mode }) => !modes.has(path) || modes.get(path) !== mode);
  return [...new Set(left?.map(({ path }) => path))];
}

/** The agent's lines on top of HEAD, and on top of what is staged. */
function separate(survey: Survey, file: SurveyedFile): PlannedFile | "conflict" {
  const { history } = file;
  const commit = agentsVersion(history.weave);
  if (commit === "conflict") return commit;
  const whole = takeWhole(survey, file);
  const staged = survey.contents.ofObject(whole.index.from);
  const stager = staged && survey.record.ownObjects.includes(staged.id) ? "agent" : "person";
  // A file that is missing from the index, though in HEAD, is a staged removal. It stays one.
  const keepsIndex = sameContent(commit, whole.head) || (!staged && whole.head !== null);
  const to = keepsIndex ? staged : agentsVersion(history.withHead(staged, stager));
  if (to === "conflict") return to;
  const isWhole = sameContent(commit, whole.commit) && sameContent(commit, to);
  const planned = { ...whole, commit, index: { ...whole.index, to } };
  return isWhole
    ? planned
    : { ...planned, whole: undefined, part: { version: file.version, lines: history.weave.lines } };
}

function takeWhole({ dirty }: Survey, { path, history, version, edits }: SurveyedFile): PlannedFile {
  const { inHead: head, onDisk: commit } = history.weave;
  const listed = dirty.get(path);
  const from = listed ? (listed.index ?? null) : head && { mode: head.mode, id: head.id };
  const open = edits.slice(edits.findLastIndex(({ committed }) => committed) + 1);
  return {
    path,
    head,
    commit,
    index: { from, to: commit },
    whole: version,
    uncertain: open.some(({ uncertain }) => uncertain),
  };
}

/** New files that would push out of HEAD or the index a file that is to stay: one where their folder is, or in their place. */
function findBlocked({ dirty }: Survey, files: PlannedFile[]): string[] {
  const deleted = new Set(files.filter(({ commit }) => !commit).map(({ path }) => path));
  const staying = [...dirty.values()]
    .filter(({ path, head, index }) => (head || index) && !deleted.has(path))
    .map(({ path }) => path);
  const [stayingFiles, stayingFolders] = [new Set(staying), new Set(staying.flatMap(parentsOf))];
  return files
    .filter(
      ({ path, commit }) =>
        commit && (stayingFolders.has(path) || parentsOf(path).some((parent) => stayingFiles.has(parent))),
    )
    .map(({ path }) => path);
}
