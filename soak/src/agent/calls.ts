import type { Occasion } from "../person.js";
import type { AgentLine } from "../world/account.js";
import { ANCHORS, ANY_LAYOUT, insertCommand, LAYOUTS, statement } from "../world/text.js";
import type { World } from "../world/world.js";

/** A tool call of the scripted model's. */
export interface Call {
  name: string;
  input: object;
  /** What the person may do meanwhile. With `waiting`, the command stops at the door for it. */
  occasion?: Occasion;
  /** Updates the account once the call is known to have succeeded. */
  onDone?: () => void;
}

type Maker = (world: World, turn: string) => Call;

/** Begins a line in a shared file, or in a new one if none is free, and takes the file for `writer`. */
export function beginLine(
  world: World,
  { writer, ...whose }: { writer: string } & Pick<AgentLine, "by" | "turn">,
  files = world.freeFiles(),
): AgentLine {
  const tag = world.tag("AGENT");
  const file = world.dice.pick(files) ?? `made/${tag}.js`;
  world.busy.set(writer, [file]);
  return world.account.begin({ tag, file, ...whose });
}

export function isNew({ file }: AgentLine): boolean {
  return file.startsWith("made/");
}

/** A shell command that names the line's file, and writes the line. */
export function commandFor({ dice }: World, line: AgentLine): string {
  return isNew(line)
    ? `mkdir -p made; echo '${statement(line.tag)}' > ${line.file}`
    : insertCommand(line.tag, dice.pick(ANCHORS), line.file);
}

function fileTool(world: World, turn: string, files?: string[]): Call {
  const line = beginLine(world, { writer: "agent", by: "agent", turn }, files);
  const [path, text, anchor] = [line.file, statement(line.tag), world.dice.pick(ANCHORS)];
  const call = isNew(line)
    ? { name: "write_file", input: { path, content: `${text}\n` } }
    : { name: "edit_file", input: { path, old_string: anchor, new_string: `${anchor}\n${text}` } };
  return { ...call, occasion: { during: "a named edit" }, onDone: () => world.account.finish(line) };
}

function shell(command: string, during: Occasion["during"], line?: AgentLine): Call {
  return { name: "run_shell", input: { command }, occasion: { during, waiting: "agent", line } };
}

/** Others act before the write or after it. */
function atTheDoor({ door, dice }: World, command: string): string {
  return dice.pick([`${door.wait}; ${command}`, `${command}; ${door.wait}`]);
}

function namedEdit(world: World, turn: string): Call {
  const line = beginLine(world, { writer: "agent", by: "agent", turn });
  const call = shell(atTheDoor(world, commandFor(world, line)), "a named edit", line);
  return { ...call, onDone: () => world.account.finish(line) };
}

/** A script that also leaves a daemon behind, which must not outlive it, and the mark that a repair's gate asks for. */
export function unknownCommand(world: World, turn: string): Call {
  const line = beginLine(world, { writer: "agent", by: "agent", turn });
  const write = atTheDoor(world, commandFor(world, line));
  world.install("generate", `setsid sleep 120 &\n${write}\n: > ${world.bin}/${turn}`);
  return { ...shell("generate", "an unknown command", line), onDone: () => world.account.finish(line) };
}

function check(world: World): Call {
  world.install("pytest", world.door.wait);
  return { ...shell("pytest", "a check"), name: "run_tests" };
}

/** It lays out everybody's lines, committed or not. A tool that fixes may write more than the files that it names. */
function formatter(world: World): Call {
  const files = world.freeFiles();
  if (files.length === 0) return check(world);
  world.busy.set("agent", files);
  for (const file of files) world.account.formatted.add(file);
  const layout = world.dice.pick(LAYOUTS).replaceAll("\n", "\\n");
  const script = `s/${ANY_LAYOUT}/${layout}/g`.replaceAll("'", "\\x27");
  world.install("prettier", `shift; sed -i -z -E '${script}' "$@"`);
  const command = `prettier --write ${files.map((file) => `'${file}'`).join(" ")}`;
  return { name: "run_shell", input: { command }, occasion: { during: "an unknown command" } };
}

/** Commits all that is the agent's in `paths`, but for the files in `exclude`. */
export function commit(
  world: World,
  { paths, exclude = [] }: { paths?: string[]; exclude?: string[] },
): Call {
  const { account, isStashed } = world;
  const isChosen = ({ file }: AgentLine): boolean =>
    (paths?.includes(file) ?? true) && !exclude.includes(file);
  account.beginCommit((line) => isChosen(line) && line.by !== "second agent");
  return {
    name: "git_commit",
    input: { message: "Work of the agent", paths, exclude },
    occasion: { during: "a commit" },
    onDone: () => account.finishCommit((line) => isChosen(line) && line.by === "agent" && !isStashed),
  };
}

function partialCommit(world: World): Call {
  const files = world.account.uncommitted().flatMap(({ by, file }) => (by === "agent" ? [file] : []));
  const file = world.isStashed ? undefined : world.dice.pick(files);
  return commit(world, { paths: file === undefined ? undefined : [file] });
}

function run(world: World, isolation: "worktree" | "none"): Call {
  const task = `${world.tag("TASK")} ${isolation === "none" ? "in place" : "apart"}`;
  return { name: "subagent", input: { task, isolation } };
}

/** What the model picks from. */
export const CALLS: readonly [Maker, ...Maker[]] = [
  (world, turn) => fileTool(world, turn),
  (world, turn) => fileTool(world, turn),
  (world, turn) => fileTool(world, turn, []),
  namedEdit,
  namedEdit,
  unknownCommand,
  unknownCommand,
  (world) => shell(`grep -rc anchor deep; ${world.door.wait}`, "a read"),
  check,
  check,
  formatter,
  (world) => commit(world, {}),
  partialCommit,
  (world) => run(world, "worktree"),
  (world) => run(world, "none"),
  () => ({ name: "fleet_results", input: { wait: true } }),
];
