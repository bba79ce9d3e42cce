import { beginLine, isNew } from "./agent/calls.js";
import { killAtWrite, wasKilled } from "./kill.js";
import { personActs, write } from "./person.js";
import { ANCHORS, statement } from "./world/text.js";
import type { World } from "./world/world.js";

const NAME = "second agent";
/** About as many times as a hook writes to the git directory. */
const WRITES = 4;

/** Plays Claude Code for one turn: it calls the built hooks, and does its tools' work itself. */
class Turn {
  readonly tag: string;
  /** The event whose hook was killed, which ends the turn. */
  killedIn: string | undefined;

  /** The `doomed`th hook is killed, counted from 0. */
  constructor(
    readonly world: World,
    private doomed = -1,
  ) {
    this.tag = world.tag("PROMPT");
  }

  /** Says whether the hook ran to its end. */
  async hook(event: string, fields: object = {}): Promise<boolean> {
    const { world } = this;
    if (this.killedIn) return false;
    const payload = { hook_event_name: event, session_id: "second", cwd: world.repo.dir, ...fields };
    const program = world.start("handrail", ["hook", "claude", "--guard"], {
      input: JSON.stringify(payload),
    });
    world.story.push(`  ${event} ${JSON.stringify(fields).slice(0, 250)}`);
    const ended = await (this.doomed-- === 0 ? killAtWrite(world, program, WRITES) : program.finished);
    if (wasKilled(ended)) this.killedIn = event;
    else if (ended.stderr !== "" || ended.stdout.includes("deny"))
      world.faults.push(`The ${event} hook said: ${ended.stdout}${ended.stderr}`);
    return !this.killedIn;
  }
}

/** A turn of one edit, while the first agent's command runs. */
export async function secondAgentEdits(world: World): Promise<void> {
  const turn = new Turn(world);
  await turn.hook("UserPromptSubmit", { prompt: turn.tag });
  await edit(turn, async () => {});
}

/** A turn beside the person, in which one hook may be killed. Gives that hook's event. */
export async function secondAgentWorks(world: World): Promise<string | undefined> {
  const { dice } = world;
  const turn = new Turn(world, dice.pick([0, 1, 1, 2, 2, 2, 3, 4]));
  await turn.hook("UserPromptSubmit", { prompt: turn.tag });
  for (let calls = 0; calls < 2 && !turn.killedIn; calls++) {
    if (dice.below(3) === 0) await command(turn);
    // The host reports what the file held before its edit, so the person can save that very file unreported.
    else
      await edit(turn, async (file) => {
        if (file && dice.below(2) === 0) write(world, file);
        else await personActs(world, { during: "a named edit", waiting: NAME });
      });
  }
  return turn.killedIn && `hook: ${turn.killedIn}`;
}

/** `meanwhile` runs where the host would wait for permission. It gets the file, if that exists. */
async function edit(turn: Turn, meanwhile: (file?: string) => Promise<void>): Promise<void> {
  const { world } = turn;
  const { repo, dice } = world;
  const line = beginLine(world, { writer: NAME, by: NAME, turn: turn.tag });
  const [file_path, text, anchor] = [repo.path(line.file), statement(line.tag), dice.pick(ANCHORS)];
  const change = { old_string: anchor, new_string: `${anchor}\n${text}` };
  const tool = isNew(line)
    ? { tool_name: "Write", tool_input: { file_path, content: `${text}\n` } }
    : { tool_name: "Edit", tool_input: { file_path, ...change } };
  const call = { tool_use_id: line.tag, ...tool };
  if (await turn.hook("PreToolUse", call)) {
    await meanwhile(isNew(line) ? undefined : line.file);
    const originalFile = isNew(line) ? null : repo.read(line.file);
    repo.write({ [line.file]: originalFile?.replace(anchor, change.new_string) ?? `${text}\n` });
    line.onDisk = "yes";
    if (await turn.hook("PostToolUse", { ...call, tool_response: { originalFile } }))
      world.account.finish(line);
  }
  world.busy.delete(NAME);
}

/** A read or a check. Neither writes, so there is nothing to run. */
async function command(turn: Turn): Promise<void> {
  const { world } = turn;
  const [command, during] = world.dice.pick([
    ["git diff | head", "a read"],
    ["pytest", "a check"],
  ] as const);
  const call = { tool_use_id: world.tag("CALL"), tool_name: "Bash", tool_input: { command } };
  if (!(await turn.hook("PreToolUse", call))) return;
  await personActs(world, { during });
  await turn.hook("PostToolUse", call);
}
