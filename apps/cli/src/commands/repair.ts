import { messageOf } from "@handrail/basics";
import {
  defaultProtection,
  REPAIR_PRESETS,
  type RepairLoopOptions,
  type RepairLoopResult,
  type RepairProgress,
  readReceipt,
  runRepairLoop,
} from "@handrail/repair-launcher";
import { asStep, diffOfLastTurnOf } from "../records/as-step.js";
import { UsageError } from "../terminal/failure.js";
import { inert, type JsonOption, listing, note, report } from "../terminal/output.js";
import { abortOn, Interrupted } from "../terminal/signals.js";

interface RepairOptions extends JsonOption {
  gate: string;
  agent?: keyof typeof REPAIR_PRESETS;
  fromReceipt?: string;
  protectFiles?: string[];
  defaultProtection: boolean;
  maxAttempts?: number;
  timeout?: number;
  repairTimeout?: number;
  gateTimeout?: number;
  receiptDir?: string;
  id: string;
  verbose?: boolean;
}

const GATE_LINES_SHOWN = 20;

/** `handrail repair`: runs the gate, and a repair for as long as that fails. Only a green gate gives 0. */
export async function repair(command: string[], options: RepairOptions): Promise<number> {
  const repairing = await chooseRepair(command, options);
  const signal = abortOn("SIGINT", "SIGTERM", "SIGHUP");
  const defaults = options.defaultProtection ? defaultProtection(options.gate) : [];
  if (defaults.length > 0) note(["Protected: tests, the checkers' configuration and the gate's own script."]);
  note(listing("Protected by --protect-files:", options.protectFiles));
  const result = await runRepairLoop({
    gate: options.gate,
    protect: [...defaults, ...(options.protectFiles ?? [])],
    maxAttempts: options.maxAttempts,
    timeoutMs: options.timeout,
    repairTimeoutMs: options.repairTimeout,
    gateTimeoutMs: options.gateTimeout,
    receiptDir: options.receiptDir,
    ...repairing,
    signal,
    onProgress: (event) => showProgress(event, options),
    diffOfRepair: () => diffOfLastTurnOf(options.id),
    aroundRepair: (run, signal) =>
      asStep(run, {
        id: options.id,
        label: `Repair until this passes: ${options.gate}`,
        uncertain: true,
        signal,
      }),
  });
  report(options, result, describe(result));
  if (result.status === "passed" || result.status === "repaired") return 0;
  return signal.reason instanceof Interrupted ? signal.reason.exitCode : 1;
}

async function chooseRepair(
  command: string[],
  { agent, fromReceipt, repairTimeout }: RepairOptions,
): Promise<Omit<RepairLoopOptions, "gate">> {
  if ([command[0], agent, fromReceipt].filter((given) => given !== undefined).length !== 1) {
    throw new UsageError("Name the repair in exactly one way: --agent NAME, -- CMD… or --from-receipt FILE.");
  }
  if (fromReceipt === undefined) return { repair: agent ? REPAIR_PRESETS[agent] : command };
  const receipt = await readReceipt(fromReceipt).catch((cause: unknown) => {
    throw new UsageError(messageOf(cause), { cause });
  });
  if (receipt.command === null)
    throw new UsageError(`The repair in ${fromReceipt} was a function, not a command.`);
  const repairTimeoutMs = repairTimeout ?? receipt.timeoutMs;
  return { repair: receipt.command, prompt: receipt.prompt, repairTimeoutMs, maxAttempts: 1 };
}

function showProgress(event: RepairProgress, { gate, verbose }: RepairOptions): void {
  if (event.type === "gate-started") note([`Running the gate: ${gate}`]);
  if (event.type === "gate-finished") note([`Gate: ${event.result.status}`]);
  if (event.type === "repair-started") note([`Repair ${event.attempt} of ${event.maxAttempts}`]);
  if (event.type === "output" && verbose) process.stderr.write(inert(event.text));
}

function describe(result: RepairLoopResult): string[] {
  const { gate, attempts, status, message } = result;
  const output = gate?.status === "passed" ? "" : (gate?.output.trimEnd() ?? "");
  const receipts = attempts.flatMap(({ receiptPath }) => receiptPath ?? []);
  return [
    ...(output ? ["The gate's last output:", ...output.split("\n").slice(-GATE_LINES_SHOWN)] : []),
    ...listing("Receipts:", receipts),
    ...listing("Protected files that changed:", result.status === "tampered" ? result.paths : []),
    `${status}: ${message}`,
  ];
}
