import type { GitCommitGuard } from "@handrail/commit-guard";
import { z } from "zod";
import { Queue } from "../queue.js";
import { oneLine } from "../wording.js";
import { shellOutputTool, shellStopTool } from "./background-shell.js";
import { BackgroundCommands } from "./commands/background-commands.js";
import { type CommandRules, findRefusal } from "./commands/check.js";
import { type CommandHost, runToEnd } from "./commands/run.js";
import { editFileTool } from "./edit-file.js";
import { describeFailure } from "./failure.js";
import { SeenLines } from "./files/seen.js";
import { Workspace } from "./files/workspace.js";
import { gitCommitTool } from "./git-commit.js";
import { listFilesTool } from "./list-files.js";
import { readFileTool } from "./read-file.js";
import { runShellTool } from "./run-shell.js";
import { runTestsTool } from "./run-tests.js";
import { searchTool } from "./search.js";
import { localShell, type Shell } from "./shell.js";
import type { Tool, ToolContext, ToolResult } from "./tool.js";
import { writeFileTool } from "./write-file.js";

const PERSONS_SECONDS = 3600;

/** What a {@link ToolExecutor} works on, and what it must leave alone. */
export interface ExecutorOptions {
  workspace: string;
  /** The file tools never write here. */
  stateDir: string;
  guard: GitCommitGuard;
  /** Default: {@link localShell}. */
  shell?: Shell;
  /** Checkouts whose files no command may make git rewrite. */
  protectedRoots?: readonly string[];
  /** The checkout that this code runs from. It is protected too, if the shell is local. */
  sourceCheckout?: string | null;
  /** What hides keys from the model. A line that it changes is never overwritten. */
  redact?: (text: string) => string;
  extraTools?: readonly Tool[];
  /** Where `run_shell` puts a command that runs on. Whoever made it closes it. */
  background?: BackgroundCommands;
  /** Shared by the executors of one workspace. Outside a repository, no commit guard makes their steps take turns. */
  steps?: Queue;
}

/** A call as the model made it. Neither part is trusted. */
interface ToolCall {
  name: string;
  input: unknown;
}

type CallIo = Pick<ToolContext, "approve" | "onOutput" | "forbids"> & { signal?: AbortSignal };

interface StepOptions {
  paths?: string[];
  signal?: AbortSignal;
  onChanged?: (paths: string[]) => void;
}

/** Runs the model's tool calls in one workspace. */
export class ToolExecutor {
  readonly tools: readonly Tool[];
  readonly guard: GitCommitGuard;
  readonly #rules: CommandRules;
  readonly #writes = new Queue();
  readonly #steps: Queue;
  readonly #seen: SeenLines;
  readonly #commands: CommandHost;

  constructor(options: ExecutorOptions) {
    const { guard, shell = localShell(), protectedRoots = [], sourceCheckout, extraTools = [] } = options;
    const workspace = new Workspace(options.workspace, options.stateDir);
    const cwd = workspace.root;
    this.guard = guard;
    this.#steps = options.steps ?? new Queue();
    const ownCode = shell.local && sourceCheckout ? [sourceCheckout] : [];
    this.#rules = { cwd, guard, protectedRoots: [...protectedRoots, ...ownCode] };

    const { redact = (text: string) => text, background = new BackgroundCommands({ redact }) } = options;
    this.#seen = new SeenLines(redact);
    const files = { workspace, seen: this.#seen, canUndo: () => guard.inRepository() };
    const commands = { cwd, shell, background, redact, check: this.checkShell.bind(this) };
    this.#commands = commands;
    this.tools = [
      readFileTool(files),
      listFilesTool(workspace),
      searchTool(workspace),
      writeFileTool(files),
      editFileTool(files),
      runShellTool(commands),
      shellOutputTool(background),
      shellStopTool(background),
      runTestsTool(commands),
      gitCommitTool(guard),
      ...extraTools,
    ];
  }

  /** A call in one line, such as `read_file src/a.ts`. Never throws. */
  describe(call: ToolCall): string {
    try {
      const { tool, args } = this.#parse(call);
      return oneLine(`${tool.name} ${tool.describe(args)}`);
    } catch {
      // `execute` says what is wrong with the call.
      return oneLine(call.name);
    }
  }

  /** Runs a call. Never throws: every failure is a result that the model can act on. */
  async execute(call: ToolCall, io: CallIo): Promise<ToolResult> {
    const { signal = new AbortController().signal, approve, onOutput, forbids } = io;
    let changed: string[] = [];
    const step: ToolContext["step"] = (action, options) => {
      const onChanged = (paths: string[]): void => {
        changed = changed.concat(paths);
        if (!options?.paths) this.#seen.forget(paths);
      };
      return this.step(action, { ...options, signal, onChanged });
    };
    const result = await this.#run(call, { signal, approve, onOutput, forbids, step }).catch((error) =>
      describeFailure(error, signal),
    );
    return { ...(changed.length > 0 && { changed }), ...result, summary: oneLine(result.summary) };
  }

  /** Runs a command that the person typed. No guard checks it, and what it changes is theirs. Never throws. */
  runForPerson(command: string, io: Pick<ToolContext, "signal" | "onOutput">): Promise<ToolResult> {
    return runToEnd({ command, seconds: PERSONS_SECONDS }, this.#commands, io).catch((error) =>
      describeFailure(error, io.signal),
    );
  }

  /** Runs a mutation as a commit-guard step. Outside a repository it only waits its turn. */
  async step<T>(action: () => Promise<T>, options: StepOptions = {}): Promise<T> {
    const { guard } = this.#rules;
    options.signal?.throwIfAborted();
    return (await guard.inRepository())
      ? guard.track(action, options)
      : this.#steps.run(action, options.signal);
  }

  /** Why a shell command must not run here, if it must not. */
  checkShell(command: string, signal?: AbortSignal): Promise<string | undefined> {
    return findRefusal(command, this.#rules, signal);
  }

  async #run(call: ToolCall, context: ToolContext): Promise<ToolResult> {
    const { tool, args } = this.#parse(call);
    const run = (): Promise<ToolResult> => tool.run(args, context);
    context.signal.throwIfAborted();
    return tool.readOnly ? run() : this.#writes.run(run, context.signal);
  }

  #parse({ name, input }: ToolCall): { tool: Tool; args: unknown } {
    const tool = this.tools.find((candidate) => candidate.name === name);
    if (!tool) {
      throw new Error(
        `There is no tool "${oneLine(name)}". The tools are ${this.tools.map(({ name }) => name).join(", ")}.`,
      );
    }
    if (typeof input === "string")
      throw new Error(`The arguments of ${name} are not a valid JSON object. Send them again.`);
    const parsed = tool.schema.safeParse(withoutNulls(input ?? {}));
    if (!parsed.success)
      throw new Error(`The arguments of ${name} are invalid.\n${z.prettifyError(parsed.error)}`);
    return { tool, args: parsed.data };
  }
}

/** Many models send null for an argument that they mean to leave out. */
function withoutNulls(input: NonNullable<unknown>): unknown {
  if (typeof input !== "object" || Array.isArray(input)) return input;
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
}
