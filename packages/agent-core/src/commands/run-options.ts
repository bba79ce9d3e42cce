import type { StartOptions } from "@handrail/bg-isolation";

/** What `--isolation` and `--setup` ask of a run. Of an option that is given twice, the last counts. */
export function settingsOf(
  options: Record<"isolation" | "setup", string[]>,
): Pick<StartOptions, "isolation" | "setup"> {
  const [isolation = "auto", command] = [options.isolation.at(-1), options.setup.at(-1)];
  if (isolation !== "auto" && isolation !== "worktree" && isolation !== "none") {
    throw new Error(`--isolation takes auto, worktree or none, not "${isolation}".`);
  }
  return { isolation, setup: command === undefined ? undefined : { command } };
}
