import { posix } from "node:path";
import type { Command } from "../types.js";

const RUNNER =
  /(?<![\w.-])(?:npm|pnpm|yarn|bun|turbo|lerna|run-[sp]|npm-run-all|concurrently|node --run)\s([^;&|\n]*)/g;
const RUNNER_VERBS = new Set(["run", "run-script", "exec"]);

// `node app.js` may name the very file to repair, so only shell scripts and names like these are the gate's own.
const GATE_FILE =
  /^(?![/-]|\.\.)(?:[\w.-]+\/)*(?:[\w.-]+\.(?:sh|bash|mk)|(?:check|verify|gate|lint|ci)\.\w+)$/;
// Without an extension, only its place at the start of a command tells such a script from a folder or a subcommand.
const BARE_SCRIPT = /^\s*(?:(?:ba)?sh\s+)?((?:[\w.-]+\/)+(?:check|verify|gate|lint|ci|cibuild|test))(?!\S)/;
const OTHER_FOLDER = /(?:\bcd|\bpushd|\s-C|\s--directory)[ =]+["']?([\w.][\w./-]*)/;
const TASK_FILES: Record<string, string[]> = {
  make: ["Makefile", "makefile", "GNUmakefile"],
  just: ["justfile", "Justfile"],
  task: ["Taskfile.yml", "Taskfile.yaml"],
  rake: ["Rakefile"],
  tox: ["tox.ini"],
  nox: ["noxfile.py"],
  "pre-commit": [".pre-commit-config.yaml"],
};

/** The script files and task files that a shell command names, as paths relative to its folder. */
export function filesRunBy(command: string): string[] {
  const paths = new Set<string>();
  let folder = ".";
  for (const part of command.split(/[\n;&|()]+/)) {
    folder = OTHER_FOLDER.exec(part)?.[1] ?? folder;
    // How long a `cd` lasts is not worked out: a path at which there is no file does no harm.
    for (const file of filesNamedBy(part)) paths.add(posix.normalize(file)).add(posix.join(folder, file));
  }
  return [...paths].filter((path) => !path.startsWith("../"));
}

function filesNamedBy(part: string): string[] {
  const named = part
    .split(/[\s"']+/)
    .flatMap(
      (word) =>
        (Object.hasOwn(TASK_FILES, word) ? TASK_FILES[word] : GATE_FILE.exec(posix.normalize(word))?.[0]) ??
        [],
    );
  return named.concat(BARE_SCRIPT.exec(part)?.[1] ?? []);
}

/** A command as one line of text. */
export function lineOf(command: Command): string {
  return typeof command === "string" ? command : command.join(" ");
}

/** The package.json scripts that a shell command may run. A word that is no script's name does no harm. */
export function scriptsRunBy(command: string): string[] {
  const words = [...command.matchAll(RUNNER)].flatMap(
    ([, rest = ""]) => rest.split(/\s--(?:\s|$)/)[0]?.split(/[\s"'()]+/) ?? [],
  );
  return words
    .map((word) => word.replace(/^(?:npm|pnpm|yarn):/, ""))
    .filter((word) => /^\w[\w:*-]*$/.test(word) && !RUNNER_VERBS.has(word));
}

/** A script with all that running it runs: its pre and post scripts, and the scripts that any of these call. */
export function scriptsBehind(name: string, scripts: Record<string, unknown>): Record<string, unknown> {
  const reached = new Map<string, unknown>();
  const wanted = new Set([name]);
  for (const pattern of wanted) {
    const stem = pattern.split("*")[0] ?? pattern;
    const matches = stem === pattern ? [pattern] : Object.keys(scripts).filter((key) => key.startsWith(stem));
    for (const key of matches.flatMap((match) => [`pre${match}`, match, `post${match}`])) {
      if (!Object.hasOwn(scripts, key)) continue;
      reached.set(key, scripts[key]);
      for (const called of scriptsRunBy(String(scripts[key]))) wanted.add(called);
    }
  }
  return Object.fromEntries(reached);
}
