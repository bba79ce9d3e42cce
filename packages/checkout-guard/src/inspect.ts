import { setImmediate } from "node:timers/promises";
import { checkChoice, checkPath, demand } from "@handrail/basics";
import { readingsOf } from "./dialects/readings.js";
import { Disk } from "./disk/disk.js";
import { MAX_TEXT_BYTES } from "./disk/entries.js";
import { fromCaller, ON_WINDOWS } from "./disk/paths.js";
import { asInGitBash } from "./disk/windows.js";
import { GitConfig } from "./git/config.js";
import type { Scope, Sighting } from "./model/scope.js";
import { initialState, type State } from "./model/state.js";
import { Trail } from "./model/trail.js";
import { execute } from "./programs/execute.js";
import { inSubshell, TOO_DEEP, walkText } from "./shell/scripts.js";
import { walk } from "./shell/walk.js";
import type { CommandContext } from "./types.js";
import type { Evidence } from "./verdict/targets.js";
import type { WriteLog } from "./writes/log.js";

/** Decides whether a sighting answers the caller's question. */
type Judge<Answer> = (sighting: Sighting, evidence: Evidence) => Promise<Answer | undefined>;

interface Purpose {
  /** Folders that are known to exist. */
  roots?: readonly string[];
  /** Paths go back to the caller, who compares them with `cwd`, so they must keep its spelling. */
  givesPaths?: boolean;
  /** Where to note what the command writes. */
  writes?: WriteLog;
}

/** Walks a command without running it, until `judge` has an answer. */
export async function inspect<Answer>(
  command: string,
  context: CommandContext,
  judge: Judge<Answer>,
  { roots = [], givesPaths, writes }: Purpose = {},
): Promise<Answer | undefined> {
  demand(typeof command === "string", "command", "a string", command);
  checkPath("cwd", context?.cwd);
  checkChoice("shell", context.shell, ["bash", "powershell", "cmd"]);
  const env = ON_WINDOWS ? asInGitBash(context.env ?? process.env) : (context.env ?? process.env);
  context.signal?.throwIfAborted();
  const cwd = fromCaller(context.cwd);
  const trail = new Trail();
  const disk = new Disk(trail, {
    cwd,
    roots,
    ceilings: env.GIT_CEILING_DIRECTORIES,
    forWrites: writes !== undefined,
  });
  const evidence = { cwd, home: env.HOME, disk, trail };
  if (Buffer.byteLength(command) > MAX_TEXT_BYTES) {
    return judge({ kind: "limit", reason: "it is longer than 1 MiB" }, evidence);
  }

  let answer: Answer | undefined;
  const scope = newScope({ ...context, cwd }, { disk, trail, writes }, async (sighting) => {
    answer ??= await judge(sighting, evidence);
    trail.answered = answer !== undefined;
  });
  if (givesPaths) await disk.find(cwd);
  await walkReadings(command, context, initialState(cwd, env), scope);
  if (writes) writes.isLong = trail.delayed;
  return answer;
}

function newScope(
  context: CommandContext,
  { disk, trail, writes }: Pick<Scope, "disk" | "trail" | "writes">,
  report: Scope["report"],
): Scope {
  const { cwd, signal } = context;
  const step = async (cost: number, action: () => Promise<State[]>): Promise<State[]> => {
    trail.spend(cost);
    if (trail.isPauseDue()) await setImmediate(undefined, { signal }).finally(() => signal?.throwIfAborted());
    const outcomes = trail.answered || trail.exhausted ? [] : await action();
    trail.forked ||= outcomes.length > 1 || outcomes[0]?.status === "either";
    return outcomes;
  };
  return {
    disk,
    trail,
    writes,
    start: cwd,
    config: new GitConfig(context, disk),
    depth: 0,
    tested: false,
    walk: (node, state, inner) => step(1, () => walk(node, state, inner)),
    execute: (argv, state, inner) => step(argv.length / 8, () => execute(argv, state, inner)),
    report,
  };
}

/** Walks each way to read the command, and reports it if a limit cuts that short. */
async function walkReadings(
  command: string,
  { shell, signal }: CommandContext,
  start: State,
  scope: Scope,
): Promise<void> {
  const { trail } = scope;
  try {
    for (const text of readingsOf(command, shell, ON_WINDOWS)) {
      trail.addSource(text);
      await inSubshell(start, scope, (state) => walkText(text, state, scope));
    }
  } catch (error) {
    // The parser recurses without a limit of its own on some syntax, such as arithmetic.
    if (!(error instanceof RangeError) || error === signal?.reason) throw error;
    await scope.report({ kind: "limit", reason: TOO_DEEP });
  }
  if (trail.exhausted) {
    const reason = "it loops or branches too much to be followed";
    await scope.report({ kind: "unreadable", reason, text: [...trail.sources].join("\n"), cwd: start.cwd });
  }
}
