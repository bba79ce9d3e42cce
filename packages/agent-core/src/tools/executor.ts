import type { GitCommitGuard } from "@handrail/commit-guard";
import type { Report, RunOptions, ToolGuard } from "@handrail/tool-guard";
import { Queue } from "../queue.js";
import { oneLine } from "../wording.js";
import { shellOutputTool, shellStopTool } from "./background-shell.js";
import { BackgroundCommands } from "./commands/background-commands.js";
import { type CommandHost, runToEnd } from "./commands/run.js";
import { editFileTool } from "./edit-file.js";
import { describeFailure } from "./failure.js";
import { SeenLines } from "./files/seen.js";
import { Workspace } from "./files/workspace.js";
import { gitCommitTool } from "./git-commit.js";
import { listFilesTool } from "./list-files.js";
import { parseCall, type ToolCall } from "./parse-call.js";
import { type PolicyOptions, policyFor } from "./policy.js";
import { readFileTool } from "./read-file.js";
import { runShellTool } from "./run-shell.js";
import { runTestsTool } from "./run-tests.js";
import { searchTool } from "./search.js";
import { localShell, type Shell } from "./shell.js";
import { refusalOf, type StepCall, type Tool, type ToolContext, type ToolResult } from "./tool.js";
import { writeFileTool } from "./write-file.js";

const PERSONS_SECONDS = 3600;

/** What a {@link ToolExecutor} works on, and what it must leave alone. */
export interface ExecutorOptions extends PolicyOptions {
  workspace: string;
  /** The file tools never write here. */
  stateDir: string;
  /** Default: {@link localShell}. One that is not local cannot reach `sourceCheckout`. */
  shell?: Shell;
  /** What hides keys from the model. A line that it changes is never overwritten. */
  redact?: (text: string) => string;
  /** Nobody can be asked, so a command that would discard the person's work is refused. */
  unattended?: boolean;
  extraTools?: readonly Tool[];
  /** Where `run_shell` puts a command that runs on. Whoever made it closes it. */
  background?: BackgroundCommands;
  /** Shared by the executors of one workspace. Outside a repository, no commit guard makes their steps take turns. */
  steps?: Queue;
}

type CallIo = Pick<ToolContext, "approve" | "onOutput" | "forbids"> & {
  signal?: AbortSignal;
  /** Gets what the person should know at once. */
  onNotice?: (text: string) => void;
};

interface StepOptions extends StepCall {
  signal?: AbortSignal;
  onFinished?: (report: Report) => void;
  onWait?: RunOptions["onWait"];
}

/** Runs the model's tool calls in one workspace. */
export class ToolExecutor {
  readonly tools: readonly Tool[];
  readonly guard: GitCommitGuard;
  readonly policy: ToolGuard;
  readonly #writes = new Queue();
  readonly #steps: Queue;
  readonly #seen: SeenLines;
  readonly #commands: CommandHost;

  constructor(options: ExecutorOptions) {
    const { guard, shell = localShell(), sourceCheckout, unattended = false, extraTools = [] } = options;
    const workspace = new Workspace(options.workspace, options.stateDir);
    const cwd = workspace.root;
    this.guard = guard;
    this.#steps = options.steps ?? new Queue();
    this.policy = policyFor(cwd, { ...options, sourceCheckout: shell.local ? sourceCheckout : null });

    const { redact = (text: string) => text, background = new BackgroundCommands({ redact }) } = options;
    this.#seen = new SeenLines(redact);
    const files = { workspace, seen: this.#seen, canUndo: () => guard.inRepository() };
    this.#commands = { cwd, shell, background, redact, policy: this.policy, unattended };
    // By these, `handrail` in the model's shell knows that no person is asking.
    const commands = {
      ...this.#commands,
      variables: { HANDRAIL_CALLER: "model", HANDRAIL_RECORD: guard.id },
    };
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
      gitCommitTool(guard, cwd),
      ...extraTools,
    ];
  }

  /** A call in one line, such as `read_file src/a.ts`. Never throws. */
  describe(call: ToolCall): string {
    try {
      const { tool, args } = parseCall(call, this.tools);
      return oneLine(`${tool.name} ${tool.describe(args)}`);
    } catch {
      // `execute` says what is wrong with the call.
      return oneLine(call.name);
    }
  }

  /** Runs a call. Never throws: every failure is a result that the model can act on. */
  async execute(call: ToolCall, io: CallIo): Promise<ToolResult> {
    const { signal = new AbortController().signal, onNotice, ...rest } = io;
    const reports: Report[] = [];
    const changedUnseen: string[] = [];
    const step: ToolContext["step"] = (action, stepCall) =>
      this.step(action, {
        ...stepCall,
        signal,
        onWait: ({ id, doing }) =>
          onNotice?.(`Waiting for the agent ${id}, which is busy with: ${oneLine(doing)}`),
        onFinished: (report) => {
          reports.push(report);
          if (!stepCall?.paths) changedUnseen.push(...this.#seen.known(report.changed));
        },
      });
    const result = await this.#run(call, { ...rest, signal, step }).catch((error) =>
      describeFailure(error, signal),
    );
    await this.#forgetOwnChanges(changedUnseen);
    const changed = reports.flatMap((report) => report.changed);
    const notices = reports.flatMap((report) => report.notices);
    for (const notice of notices) onNotice?.(notice);
    return {
      ...(changed.length > 0 && { changed }),
      ...result,
      output: [result.output, ...notices.map((notice) => `[${notice}]`)].join("\n"),
      summary: oneLine(result.summary),
    };
  }

  /** Runs a command that the person typed. No guard checks it, and what it changes is theirs. Never throws. */
  runForPerson(command: string, io: Pick<ToolContext, "signal" | "onOutput">): Promise<ToolResult> {
    return runToEnd({ command, seconds: PERSONS_SECONDS }, this.#commands, io).catch((error) =>
      describeFailure(error, io.signal),
    );
  }

  /** Runs a mutation through tool-guard, and throws a Refusal if it says no. */
  async step<T>(
    action: () => Promise<T>,
    { paths, command, check, ...options }: StepOptions = {},
  ): Promise<T> {
    options.signal?.throwIfAborted();
    const call = paths ? { paths } : command === undefined ? {} : { command, check };
    const run = () => this.policy.run(call, action, options);
    const result = await ((await this.guard.inRepository()) ? run() : this.#steps.run(run, options.signal));
    if (result.status === "refused") throw refusalOf(result);
    return result.value;
  }

  /** Why a shell command must not run here, if it must not. */
  async checkShell(command: string, signal?: AbortSignal): Promise<string | undefined> {
    const decision = await this.policy.check({ command }, { signal });
    return decision.status === "refused" ? decision.message : undefined;
  }

  /** What the model's command wrote needs no reading before a rewrite. What the person may have saved meanwhile does. */
  async #forgetOwnChanges(paths: string[]): Promise<void> {
    if (paths.length === 0) return;
    // If the record cannot be read, the model only has to read these files again.
    const changes = await this.guard.changes({ paths }).catch(() => undefined);
    if (!changes) return;
    const doubted = [...changes.presumed.map(({ path }) => path), ...changes.unclaimed];
    this.#seen.forget(paths.filter((path) => !doubted.includes(path)));
  }

  async #run(call: ToolCall, context: ToolContext): Promise<ToolResult> {
    const { tool, args } = parseCall(call, this.tools);
    const run = (): Promise<ToolResult> => tool.run(args, context);
    context.signal.throwIfAborted();
    return tool.readOnly ? run() : this.#writes.run(run, context.signal);
  }
}
