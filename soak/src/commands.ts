import assert from "node:assert/strict";
import { GitCommitGuard } from "@handrail/commit-guard";
import { assertExcused } from "./checks/lines.js";
import { killAtWrite, wasKilled } from "./kill.js";
import type { Filter } from "./world/account.js";
import { tagsIn } from "./world/text.js";
import type { World } from "./world/world.js";

/** A little more than the number of times that each command writes to the checkout and its git directory. */
const WRITES = { undo: 24, redo: 20, commit: 28 };

type Verb = keyof typeof WRITES;
type Outcome = "killed" | "stopped" | "finished";

/** `handrail undo` of any turn that stands. Like the next three, it gives its name if it was killed. */
export async function undo(world: World): Promise<string | undefined> {
  const { account, dice } = world;
  const turns = await findTurns(world);
  const turn = dice.pick([...turns.keys()].filter((each) => !account.undone.has(each)));
  if (turn === undefined) return undefined;
  account.beginUndo(turn);
  const outcome = await handrail(world, "undo", [...(turns.get(turn) ?? []), "--yes"]);
  if (outcome === "finished") account.finishUndo(turn);
  return killedIn("undo", outcome);
}

/** `handrail redo` of a turn, however long ago its undo was, and whether or not that was killed. */
export async function redo(world: World, { spare = false } = {}): Promise<string | undefined> {
  const { account, dice } = world;
  const turn = dice.pick([...account.undone]);
  if (turn === undefined) return undefined;
  account.beginRedo(turn);
  const outcome = await handrail(world, "redo", (await findTurns(world)).get(turn) ?? [], { spare });
  if (outcome === "finished") account.finishRedo(turn);
  return killedIn("redo", outcome);
}

/** `handrail commit` of one turn, one file, or one turn's part of a file. */
export async function commitPart(world: World): Promise<string | undefined> {
  const { account, dice } = world;
  const turns = await findTurns(world);
  const chosen = dice.pick(account.uncommitted().filter(({ turn }) => turns.has(turn)));
  if (!chosen) return undefined;
  const by = dice.pick(["turn", "file", "both"]);
  const isSelected: Filter = ({ turn, file }) =>
    (by === "file" || turn === chosen.turn) && (by === "turn" || file === chosen.file);
  const args = by === "file" ? ["--all"] : (turns.get(chosen.turn) ?? []);
  account.beginCommit(isSelected);
  const paths = by === "turn" ? [] : [chosen.file];
  const outcome = await handrail(world, "commit", [...args, ...paths, "--yes", "-m", "A part"]);
  if (outcome === "finished") account.finishCommit(isSelected);
  return killedIn("commit", outcome);
}

/** `handrail commit -p`, with any answers. */
export async function commitHunks(world: World): Promise<string | undefined> {
  const { account, dice } = world;
  if (account.uncommitted().length === 0) return undefined;
  const input = ["y\n", ...Array.from({ length: 5 }, () => dice.pick(["y\n", "n\n"]))].join("");
  account.beginCommit(() => true);
  return killedIn("commit", await handrail(world, "commit", ["--all", "-p", "-m", "Some hunks"], { input }));
}

/** Commits the work of every agent, and is not killed. */
export async function commitAll(world: World): Promise<void> {
  world.account.beginCommit(() => true);
  const outcome = await handrail(world, "commit", ["--all", "--yes", "-m", "All"], { spare: true });
  assert.equal(outcome, "finished");
  world.account.finishCommit(() => true);
}

async function handrail(
  world: World,
  verb: Verb,
  args: string[],
  { spare = false, input = "" } = {},
): Promise<Outcome> {
  const program = world.start("handrail", [verb, ...args, "--json"], { input });
  const ended = await (spare ? program.finished : killAtWrite(world, program, WRITES[verb]));
  const answer = ended.signal === null && ended.stdout !== "" ? JSON.parse(ended.stdout) : {};
  world.story.push(`  ${answer.status ?? ""} ${answer.paths ?? ""}`);
  if (answer.status !== "conflict") return wasKilled(ended) ? "killed" : "finished";
  assertExcused(world.account, answer.details.conflictLines);
  return "stopped";
}

function killedIn(verb: Verb, outcome: Outcome): string | undefined {
  return outcome === "killed" ? `handrail ${verb}` : undefined;
}

/** The `--turn` options for each prompt's tag. A run that was resumed has several turns. */
async function findTurns({ repo }: World): Promise<Map<string, string[]>> {
  const turns = new Map<string, string[]>();
  for (const { turn, label = "" } of await new GitCommitGuard(repo.dir).history({ all: true })) {
    const [tag] = [...tagsIn(label, "PROMPT"), ...tagsIn(label, "TASK")];
    if (tag) turns.set(tag, [...(turns.get(tag) ?? []), "--turn", String(turn)]);
  }
  return turns;
}
