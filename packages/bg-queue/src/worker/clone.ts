import { createHash } from "node:crypto";
import { mkdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { exists, fault, messageOf } from "@handrail/basics";
import { withLock } from "@handrail/durable-file";
import { type Git, gitIn } from "../git/git.js";
import { remoteKey } from "../git/remote.js";
import { RunRefs } from "../git/run-refs.js";
import type { Order, Report } from "../job.js";
import { withRetries } from "../retry.js";
import { servedAddress } from "./admit.js";
import type { Settings } from "./options.js";

const LOCK_TIMEOUT_MS = 30 * 60_000;
const SHA1_LENGTH = 40;

/** What identifies a job's commits. */
export type Source = Pick<Order, "remote" | "start"> & { runId: string };

/** A worker's cached clone of one remote, as one run sees it. It has no files checked out, and names no remote. */
export class Clone {
  readonly dir: string;
  readonly git: Git;
  readonly refs: RunRefs;
  readonly #source: Source;

  constructor(source: Source, { stateDir, remotes, env }: Settings) {
    const name = createHash("sha256").update(remoteKey(source.remote)).digest("hex").slice(0, 16);
    this.dir = join(stateDir, "clones", name);
    this.git = gitIn(this.dir, env);
    this.refs = new RunRefs(this.git, servedAddress(source.remote, remotes), source.runId);
    this.#source = source;
  }

  /** Fetches the run's starting commit, and the reports of earlier attempts. Gives `undefined` if the run is over. */
  async fetch(signal: AbortSignal): Promise<Report[] | undefined> {
    const { start, remote } = this.#source;
    const fetch = async (): Promise<Report[] | undefined> => {
      await this.#create();
      const refs = await this.refs.list(signal);
      if (!this.refs.isOpen(refs, start)) return undefined;
      const reports = await this.refs.fetch(refs, start, signal);
      // The next fetch asks only for what this ref does not lead to.
      await this.git(["update-ref", "refs/handrail/latest", start], { onParentDeath: "finish" });
      return reports;
    };
    await mkdir(join(this.dir, ".."), { recursive: true, mode: 0o700 });
    // One at a time, or the first jobs would each download the whole history.
    const locked = () => withLock(this.dir, fetch, { timeoutMs: LOCK_TIMEOUT_MS, signal });
    return withRetries(locked, signal).catch((error: unknown) => {
      throw fault("REMOTE_UNREACHABLE", `The worker cannot fetch from ${remote}: ${messageOf(error)}`);
    });
  }

  /** Lets git pack and prune, if that is due. */
  async tidy(): Promise<void> {
    await this.git(["gc", "--auto", "--quiet"]);
  }

  async #create(): Promise<void> {
    if (await exists(this.dir)) return;
    const draft = `${this.dir}.new`;
    const format = this.#source.start.length === SHA1_LENGTH ? "sha1" : "sha256";
    await rm(draft, { recursive: true, force: true });
    await this.git(["init", "--quiet", "--template=", `--object-format=${format}`, draft], {
      cwd: join(draft, ".."),
    });
    await rename(draft, this.dir);
  }
}
