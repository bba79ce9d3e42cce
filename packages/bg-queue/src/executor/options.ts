import { checkChoice, demand, demandRange } from "@handrail/basics";
import { checkRemote } from "../git/remote.js";
import { type Address, type QueueOptions, toAddress } from "../redis/address.js";

/** What `queueExecutor` takes. */
export interface QueueExecutorOptions extends QueueOptions {
  /** The name or URL of a git remote that this machine and the workers can push to and fetch from. */
  remote: string;
  /** How often a run that loses its worker is tried again, before it ends as `interrupted`. Default: 0. */
  retries?: number;
  /** Sends the person's uncommitted edits and untracked files, through the remote. Default: false. */
  sendUncommitted?: boolean;
  /** Sends the ignored files that `.worktreeinclude` names, up to 1 MiB, through Redis. Default: false. */
  sendIncluded?: boolean;
  /** The names of the variables to send, through Redis. Default: none. */
  sendEnv?: readonly string[];
}

/** Checked options. */
export interface Settings extends Required<Omit<QueueExecutorOptions, keyof QueueOptions>> {
  address: Address;
}

/** Checks the options and fills them in. */
export function toSettings(options: QueueExecutorOptions): Settings {
  const { remote, retries = 0, sendUncommitted = false, sendIncluded = false, sendEnv = [] } = options ?? {};
  checkRemote("remote", remote);
  demandRange(Number.isInteger(retries) && retries >= 0, "retries", "a whole number from 0", retries);
  checkChoice("sendUncommitted", sendUncommitted, [true, false]);
  checkChoice("sendIncluded", sendIncluded, [true, false]);
  demand(Array.isArray(sendEnv), "sendEnv", "an array of variables' names", typeof sendEnv);
  for (const name of sendEnv) {
    const isName = typeof name === "string" && /^[^=\0\s]+$/.test(name);
    demand(isName, "Each of sendEnv", "a variable's name alone", String(name).replace(/=.*/s, "=…"));
  }
  return { address: toAddress(options), remote, retries, sendUncommitted, sendIncluded, sendEnv };
}
