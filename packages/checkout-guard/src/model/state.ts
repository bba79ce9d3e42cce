import type { Node } from "../shell/parse.js";
import type { Table } from "./table.js";
import { UNKNOWN } from "./text.js";

/** A command's exit status, as far as it can be known. */
export type Status = "ok" | "failed" | "either";

/** A shell variable. A scalar has one value, and an unset variable none. */
export interface Variable {
  readonly values: readonly string[];
  readonly exported: boolean;
  /** The {@link State.level} that set it. */
  readonly level: number;
}

/** A function or alias. */
interface ShellFunction {
  readonly body: Node;
  /** The {@link State.level} that defined it, or undefined once it is exported. */
  readonly level: number | undefined;
}

/** One way that the shell may be at some point of a command. A branch that cannot be decided yields several. */
export interface State {
  /** The logical path, with symlinks left in. */
  readonly cwd: string;
  readonly directoryStack: readonly string[];
  readonly inherited: NodeJS.ProcessEnv;
  readonly variables: Table<Variable>;
  /** What `local` has hidden in the running function. */
  readonly hidden: Table<Variable>;
  readonly functions: Table<ShellFunction | undefined>;
  /** How many shell processes lie above this one. */
  readonly level: number;
  /** `$0`, `$1` and so on. */
  readonly args: readonly string[];
  /** `$_`. */
  readonly lastArgument: string;
  readonly errexit: boolean;
  readonly allexport: boolean;
  /** Code that we could not read has run in this shell, so a variable that looks unset may be set. */
  readonly ranUnreadCode: boolean;
  readonly traps: Table<string>;
  readonly stdin: string;
  /** What has been printed; undefined while nothing reads it. */
  readonly stdout: string | undefined;
  readonly status: Status;
  /** The commands that follow are skipped until the shell, function or loop takes this up. */
  readonly jump: "exit" | "return" | "break" | "continue" | undefined;
}

/** The state of a shell that has just started. */
export function initialState(cwd: string, env: NodeJS.ProcessEnv): State {
  return {
    cwd,
    directoryStack: [],
    inherited: env,
    variables: undefined,
    hidden: undefined,
    functions: undefined,
    level: 0,
    args: ["sh"],
    lastArgument: "",
    errexit: false,
    allexport: false,
    ranUnreadCode: false,
    traps: undefined,
    stdin: "",
    stdout: undefined,
    status: "ok",
    jump: undefined,
  };
}

/** The state after a command that ended with `status` and printed `output`. */
export function ended(state: State, status: Status, output = ""): State[] {
  return [{ ...state, status, stdout: state.stdout === undefined ? undefined : state.stdout + output }];
}

/** The state after a command of which we know neither the status nor the output. */
export function endedSomehow(state: State): State[] {
  return ended(state, "either", UNKNOWN);
}

/** The states that run on and may have the given status. */
export function having(status: "ok" | "failed", states: readonly State[]): State[] {
  return states
    .filter((state) => !state.jump && (state.status === status || state.status === "either"))
    .map((state) => (state.status === status ? state : { ...state, status }));
}

/** The states that are on their way out of a shell, function or loop. */
export function jumping(states: readonly State[]): State[] {
  return states.filter((state) => state.jump);
}

/** The status of `! command`. */
export function negate(status: Status): Status {
  if (status === "either") return status;
  return status === "ok" ? "failed" : "ok";
}

/** The status that all states share. */
export function commonStatus(states: readonly State[]): Status {
  const status = states[0]?.status ?? "either";
  return states.every((state) => state.status === status) ? status : "either";
}
