import { access, mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { messageOf } from "@handrail/basics";
import { writeFileAtomic } from "@handrail/durable-file";
import type { RepairOutcome } from "../launch/run-repair.js";
import type { Attempt, RepairLoopOptions } from "../types.js";
import { HEADER, type Receipt } from "./format.js";

const ATTEMPT_FOLDER = /^\d{8}T\d{9}Z-\w{6}$/;

/** The receipt of an attempt that is under way. */
export interface OpenReceipt {
  path: string;
  promptFile: string;
  /** Records the end. Rejects if that fails, as it does when the repair has removed the folder. */
  close(outcome: RepairOutcome): Promise<void>;
}

/** The folder that holds the attempts' folders. */
export function receiptRoot(cwd: string, receiptDir = join(".handrail", "repairs")): string {
  return resolve(cwd, receiptDir);
}

/** Whether `path` is an attempt's folder in `root`. */
export function isAttemptFolder(root: string, path: string): boolean {
  return ATTEMPT_FOLDER.test(basename(path)) && dirname(path) === root;
}

/** Records the start of an attempt in a new folder, which no other attempt of any process can get. */
export async function openReceipt(
  root: string,
  request: Pick<Receipt, "command" | "cwd" | "timeoutMs" | "prompt">,
): Promise<OpenReceipt> {
  // Making the receipt's folders must not bring a mistyped working directory into being.
  await access(request.cwd);
  await mkdir(root, { recursive: true, mode: 0o700 });
  const startedAt = new Date().toISOString();
  const folder = await mkdtemp(join(root, `${startedAt.replace(/[-:.]/g, "")}-`));
  const path = join(folder, "receipt.json");
  const add = (name: string, text: string): Promise<void> =>
    writeFile(join(folder, name), text, { flag: "wx", mode: 0o600 });
  const record = (state: Pick<Receipt, "status"> & Partial<Receipt>): Promise<void> => {
    const receipt: Receipt = { ...HEADER, startedAt, ...state, ...request };
    return writeFileAtomic(path, `${JSON.stringify(receipt, null, 2)}\n`, { mode: 0o600 });
  };

  // Each attempt hides itself, because `root` may be a folder of the person's that git must go on seeing.
  await add(".gitignore", "*\n");
  await add("prompt.md", request.prompt);
  await record({ status: "running" });
  return {
    path,
    promptFile: join(folder, "prompt.md"),
    async close({ stdout, stderr, ...end }) {
      await add("stdout.log", stdout);
      await add("stderr.log", stderr);
      await record({ endedAt: new Date().toISOString(), ...end });
    },
  };
}

/** Puts an attempt's diff beside its receipt. The repair stands whether or not that works. */
export async function keepDiff(
  receiptPath: string | null,
  diffOfRepair: RepairLoopOptions["diffOfRepair"],
): Promise<Pick<Attempt, "diffPath" | "diffError">> {
  if (receiptPath === null) return {};
  try {
    const diff = await diffOfRepair?.();
    if (!diff) return {};
    const diffPath = join(dirname(receiptPath), "changes.diff");
    await writeFile(diffPath, diff, { flag: "wx", mode: 0o600 });
    return { diffPath };
  } catch (error) {
    return { diffError: messageOf(error) };
  }
}
