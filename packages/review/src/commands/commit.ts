import type { Changes, CommitOptions, CommitResult, Selection } from "@handrail/commit-guard";
import { Consent, type Stake } from "../consent.js";
import type { Answer, Desk, HunkPicker } from "../desk.js";
import { checkExcluded } from "../known-paths.js";
import { sayingWhatToType } from "../not-selected.js";
import { type Stop, wordCommit } from "../wording/results.js";
import { pickHunks } from "./pick-hunks.js";

/** What is about to be committed, for whoever writes the message. */
export interface Draft {
  paths: string[];
  /** Of a file that is taken whole, it holds only the agent's lines. */
  patch: string;
}

/** What `commit` takes. */
export interface CommitRequest
  extends Pick<CommitOptions, "turns" | "paths" | "all" | "include" | "exclude" | "skipConflicts"> {
  /** A function is called once it is settled what the commit holds. */
  message: string | ((draft: Draft) => Promise<string>);
  /** Asks about each hunk. */
  pick?: HunkPicker;
  yes?: boolean;
}

/** The changed files that `include` and `exclude` stand for. */
interface Named {
  included: Set<string>;
  excluded: Set<string>;
}

/** Commits the selected lines of the agent's, once whoever must be asked has agreed. */
export async function commit(desk: Desk, request: CommitRequest): Promise<Answer<CommitResult | Stop>> {
  await checkExcluded(desk, request.exclude);
  const result = await sayingWhatToType("commit", desk, () => chooseAndCommit(desk, request));
  const failed = result.status !== "committed" && result.status !== "nothing";
  return { data: result, lines: wordCommit(result, desk), failed };
}

async function chooseAndCommit(
  desk: Desk,
  { message, pick, yes, include, exclude, skipConflicts, ...wanted }: CommitRequest,
): Promise<CommitResult | Stop> {
  const { guard, call } = desk;
  const selection: Selection = wanted;
  const named = {
    included: await filesIn(desk, selection, include),
    excluded: await filesIn(desk, selection, exclude),
  };
  const isOpen = ({ path }: { path: string }): boolean =>
    !named.included.has(path) && !named.excluded.has(path);
  const consent = new Consent(desk, "commit", yes);
  // A model answers a refusal by naming the files. A person is still asked about those that they include.
  consent.settle(desk.by === "model" ? [...named.included, ...named.excluded] : named.excluded);

  let changes = await guard.changes({ ...call, ...selection });
  const conflictLines = changes.conflictLines.filter(isOpen);
  if (pick && changes.hunks.some(isOpen)) {
    const hunks = await pickHunks({ ...changes, hunks: changes.hunks.filter(isOpen) }, pick);
    if (hunks.length === 0) return { status: "declined" };
    selection.hunks = hunks.map(({ id }) => id);
    skipConflicts = true;
    // They have seen each line.
    if (desk.by !== "model") consent.settle(hunks.map(({ path }) => path));
    changes = await guard.changes({ ...call, ...selection });
  } else if (conflictLines.length > 0 && !skipConflicts) {
    const paths = changes.conflicts.filter((path) => isOpen({ path }));
    return {
      status: "conflict",
      paths,
      details: { turns: [], conflictLines, skipReasons: [], presumed: [] },
    };
  }

  const look = async (only?: string[]): Promise<Stake> =>
    stakeOf(
      await guard.changes({ ...call, ...selection, ...(only && { paths: only, hunks: undefined }) }),
      named,
    );
  const stop = await consent.seek(stakeOf(changes, named), look);
  if (stop) return stop;
  const text = typeof message === "string" ? message : await message(draftOf(changes, named));
  // Writing a message takes time, in which the agent may have run another command.
  const lateStop = typeof message === "string" ? undefined : await consent.seek(await look(), look);
  return (
    lateStop ?? guard.commit(text, { ...call, ...selection, include, exclude, skipConflicts, explain: true })
  );
}

/** commit-guard is asked, since it knows how this checkout spells a path. */
async function filesIn(
  { guard, call }: Desk,
  selection: Selection,
  paths: readonly string[] = [],
): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const changes = await guard.changes({ ...call, ...selection, paths });
  return new Set([...changes.paths, ...changes.conflicts, ...changes.unclaimed]);
}

function stakeOf({ hunks, presumed, uncertain }: Changes, { included, excluded }: Named): Stake {
  const paths = [...new Set([...hunks.map(({ path }) => path), ...included])];
  return { paths: paths.filter((path) => !excluded.has(path)), presumed, uncertain };
}

function draftOf(changes: Changes, named: Named): Draft {
  const hunks = changes.hunks.filter(({ path }) => !named.excluded.has(path));
  return {
    paths: stakeOf(changes, named).paths,
    patch: hunks.map(({ path, patch }) => `+++ ${path}\n${patch}`).join(""),
  };
}
