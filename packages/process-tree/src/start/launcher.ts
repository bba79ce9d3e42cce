import { access, constants } from "node:fs/promises";
import { newMarks } from "../platform/marks.js";
import { readLockLimits } from "../platform/procfs.js";
import type { ProcessInfo } from "../platform/types.js";

/** A program that sets the file-lock limits, which Node cannot, and then becomes the child. */
interface Launcher {
  file: string;
  /** Whether it takes `name` from its `argv0`. A shell must keep its own, by which BusyBox knows to be one. */
  namedByArgv0?: boolean;
  /** The arguments before the child's. If the child cannot start, the launcher's complaint begins with `name`. */
  args(own: string, outer: string, name: string): string[];
}

// The flag is -x in bash and BusyBox, and -w in dash.
const SET_LIMITS = `{ for flag in x w; do ulimit -S$flag "$1" && ulimit -H$flag "$2" && break; done; } 2>/dev/null
shift 2
exec "$@"`;

/** In order of preference: a shell adds PWD to the environment, and may drop variables with unusual names. */
export const LAUNCHERS: readonly Launcher[] = [
  { file: "/usr/bin/prlimit", namedByArgv0: true, args: (own, outer) => [`--locks=${own}:${outer}`, "--"] },
  { file: "/bin/sh", args: (own, outer, name) => ["-c", SET_LIMITS, name, own, outer] },
];

/** How to start a child with a mark. */
export interface MarkedLaunch {
  mark: string;
  file: string;
  argv0?: string;
  args: string[];
}

/** Whether we may run the file. */
export function isExecutable(path: string): Promise<boolean> {
  return access(path, constants.X_OK).then(
    () => true,
    () => false,
  );
}

let machine: Promise<[ProcessInfo["marks"], boolean[]]> | undefined;

/** The launch that gives a child a new mark, or undefined if this machine has no way to. */
export async function markedLaunch(name: string): Promise<MarkedLaunch | undefined> {
  if (process.platform !== "linux") return undefined;
  machine ??= Promise.all([
    readLockLimits("self"),
    Promise.all(LAUNCHERS.map(({ file }) => isExecutable(file))),
  ]);
  const [ours, present] = await machine.catch((error: unknown) => {
    // We are out of file handles, say. A later run asks again.
    machine = undefined;
    throw error;
  });
  const marks = newMarks(ours);
  const launcher = LAUNCHERS[present.indexOf(true)];
  if (!marks || !launcher) return undefined;
  const { file, namedByArgv0, args } = launcher;
  return {
    mark: marks.own,
    file,
    argv0: namedByArgv0 ? name : undefined,
    args: args(marks.own, marks.outer, name),
  };
}
