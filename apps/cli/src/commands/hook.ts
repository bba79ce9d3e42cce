import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { messageOf } from "@handrail/basics";
import { type HookOptions, type HostName, handleCommandHook } from "@handrail/hosts";
import { hostName } from "../hooks/host-name.js";
import { readStdin, stdinIsTerminal, writeOnce } from "../terminal/descriptors.js";
import { UsageError } from "../terminal/failure.js";
import { warn } from "../terminal/output.js";

interface HookCall {
  host: HostName;
  options: HookOptions;
}

const MAX_INPUT_MIB = 64;

/** `handrail hook`: answers one event of a host. */
export async function hook(args: string[]): Promise<number> {
  if (stdinIsTerminal())
    throw new UsageError("An agent calls hook, with JSON on stdin. See handrail install.");
  let call: HookCall;
  try {
    call = readArguments(args);
  } catch (error) {
    // A person gets a usage error. To a host, that exit code would mean "block the tool".
    if (!(await readInput().catch(() => "")).includes("hook_event_name")) throw error;
    warnOf(messageOf(error));
    return 1;
  }
  const { stdout, exitCode, failure } = await handleCommandHook(call.host, readInput(), call.options);
  await writeOnce(stdout);
  if (failure !== undefined) warnOf(failure);
  return exitCode;
}

function readArguments(args: string[]): HookCall {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      guard: { type: "boolean" },
      "record-only": { type: "boolean" },
      protect: { type: "string", multiple: true },
      within: { type: "string" },
    },
  });
  const protectedRoots = values.protect?.map((dir) => resolve(dir));
  const recordOnly = !values.guard && !protectedRoots;
  if (values["record-only"] && !recordOnly)
    throw new UsageError("--record-only goes with neither --guard nor --protect.");
  const program = [process.execPath, ...process.argv.slice(1, 2)];
  const options = { recordOnly, protectedRoots, within: values.within, program };
  return { host: hostName(positionals.join(" ")), options };
}

async function readInput(): Promise<Buffer> {
  const bytes = await readStdin(MAX_INPUT_MIB * 1024 * 1024);
  if (bytes === null) throw new Error(`The hook's input is over ${MAX_INPUT_MIB} MiB.`);
  return bytes;
}

function warnOf(failure: string): void {
  warn(`The hook failed, and did not stop the agent: ${failure}`);
}
