import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { fault, unlessMissing } from "@handrail/basics";
import { writeFileAtomic } from "@handrail/durable-file";
import { type Ending, VERSION } from "../job.js";

/** What this machine knows of a run's job. It tells a job that Redis has lost from one that was never added. */
export interface Ticket {
  version: number;
  /** The queue that it went to. */
  queue: string;
  /** The commit that was sent. */
  start: string;
  /** How many rows of the job's log are in the run's. */
  logRows: number;
  /** How often the job was added again after Redis had lost it. */
  resent: number;
  /** Set once the work is in the worktree, and only the clean-up is left. */
  ending?: Ending;
}

/** The ticket's file. It is in the worktree's git folder, so it lasts just as long as the worktree. */
export class TicketFile {
  readonly #path: string;

  constructor(gitDir: string) {
    this.#path = join(gitDir, "handrail-job.json");
  }

  async read(): Promise<Ticket | undefined> {
    const text = await unlessMissing(readFile(this.#path, "utf8"));
    const ticket = text ? (JSON.parse(text) as Ticket) : undefined;
    if (ticket && ticket.version !== VERSION)
      throw fault(
        "JOB_TOO_NEW",
        `${this.#path} was written by a newer Handrail. Upgrade to go on with this run.`,
      );
    return ticket;
  }

  write(ticket: Ticket, { sync = true } = {}): Promise<void> {
    return writeFileAtomic(this.#path, JSON.stringify(ticket), { sync });
  }

  remove(): Promise<void> {
    return rm(this.#path, { force: true });
  }
}
