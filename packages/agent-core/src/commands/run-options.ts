import type { StartOptions } from "@handrail/bg-isolation";

// Phones turn two hyphens into a dash.
const FLAG = /^(?:--|—)/;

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

/** Splits the flags, which may stand before or after it, from a run's id. */
export function takeFlags(text: string, ...names: string[]): [flags: Set<string>, run: string] {
  const words = text.split(/\s+/);
  const flags = new Set(words.filter((word) => FLAG.test(word)).map((word) => word.replace(FLAG, "")));
  const unknown = [...flags].find((flag) => !names.includes(flag));
  if (unknown !== undefined) {
    throw new Error(
      `There is no option --${unknown}. There is ${names.map((name) => `--${name}`).join(" and ")}.`,
    );
  }
  return [flags, words.filter((word) => !FLAG.test(word)).join(" ")];
}
