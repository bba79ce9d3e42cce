import type { EndStatus, Setup } from "@handrail/bg-isolation";

/** The version of {@link Order} and {@link Report}. A worker refuses any other. */
export const VERSION = 1;

/** A job's data: all that a worker is told of a run. */
export interface Order {
  version: number;
  task: string;
  meta?: unknown;
  /** The remote's address, without credentials. */
  remote: string;
  /** The commit to start from, which the run's start ref holds. */
  start: string;
  baseCommit?: string;
  /** The workspace, from the top of the checkout. */
  prefix: string;
  /** Whether `start` may hold the work of an earlier attempt. */
  resumed: boolean;
  timeoutMs?: number;
  setup?: Setup;
  /** How often the run is tried again after it has lost its worker. */
  retries: number;
  env: Record<string, string>;
  files: SentFile[];
  /** Set when the run is cancelled or its deadline passes. */
  stop?: boolean;
}

/** An included file, which travels in the job so that no commit holds it. */
export interface SentFile {
  path: string;
  base64: string;
  executable: boolean;
}

/** How an attempt ended. It is a job's return value. */
export interface Ending {
  status: EndStatus;
  summary?: string;
  error?: string;
}

/** The message of the commit with which a worker pushes its work. It outlasts a Redis that forgets. */
export interface Report extends Ending {
  version: number;
  /** The order's `start`, which tells this job from an earlier one of the same run. */
  start: string;
  attempt: number;
  work: string;
  /** Leads to the commits that the run made and then left behind. */
  strays?: string;
}

/** The ending of a run whose worker died, hung or lost the queue. */
export const WORKER_LOST: Ending = {
  status: "interrupted",
  error: "The run's worker ended, or lost the queue, before the run did.",
};

/** The report that counts: that of an attempt which was not cut short, or else the latest. */
export function decisive(reports: Report[]): Report | undefined {
  const isFinal = ({ status }: Report): number => Number(status !== "interrupted");
  return reports.toSorted((a, b) => isFinal(b) - isFinal(a) || b.attempt - a.attempt)[0];
}

/** How the job ended, if an attempt got to its end. */
export function finalEnding(reports: Report[]): Ending | undefined {
  const { status = "interrupted", summary, error } = decisive(reports) ?? {};
  return status === "interrupted" ? undefined : { status, summary, error };
}
