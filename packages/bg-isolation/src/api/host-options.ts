import type { Execute, RunSettings } from "./options.js";
import type { RunResult } from "./results.js";

/** What `new BackgroundRuns` takes. */
export interface BackgroundRunsOptions<Meta = unknown> extends RunSettings {
  /** The workspace. */
  cwd: string;
  /** Holds the journal. Default: `handrail` in the user's state directory. */
  stateDir?: string;
  /** Holds the worktrees. Default: in `stateDir` or, if that is in the checkout, in the user's state directory. */
  worktreeDir?: string;
  /** How many of this host's runs work at once. Default: 4. */
  concurrency?: number;
  /** Lets this host and the user's other shared ones see and act on each other's runs. Default: false. */
  shared?: boolean;
  /** Gives a run without `setup` the command in git's `handrail.setup`, or else the checkout's `node_modules`. */
  autoSetup?: boolean;
  /** The whole environment of set-up commands. Default: this process's, less git's repository variables. */
  env?: NodeJS.ProcessEnv;
  /** Needed only to start, resume and fire runs. */
  execute?: Execute<Meta>;
  /** Gets a line for the person: that runs are not isolated, or a fault that no call could return. */
  onNotice?: (message: string) => void;
  /** Called when a run of this host ends, also a scheduled one that failed to start. */
  onRunEnd?: (result: RunResult<Meta>) => unknown;
}
