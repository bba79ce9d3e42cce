import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { type Repo, runProgram, tmpRepo } from "@handrail/testkit";
import { fill } from "../large-repo.js";
import { medians, type Row, type Suite, scaled, sizeOf, time } from "../measure.js";

const BIN = fileURLToPath(new URL("../../../apps/cli/bin/handrail.js", import.meta.url));

/** `bin/handrail.js` in a build of the first release. Without it, the turn has no baseline. */
const RELEASED = process.env.BENCH_RELEASED;

const READS = [
  ...["ls -la", "git status --short", "cat 1.txt", "grep -rn 5 . | head -20", "git log --oneline -5"],
  ...["sed -n 1,40p 2.txt", "find . -name '*.txt' | wc -l", "git diff", "head 3.txt 4.txt", "wc -l *.txt"],
];

/** Sends Claude Code's events to one build's hook command, and returns how long each took. */
function hooksOf(bin: string, flags: string[], repo: Repo) {
  let calls = 0;
  const send = (hook_event_name: string, fields: object = {}): Promise<number> =>
    time(async () => {
      const input = JSON.stringify({ hook_event_name, session_id: "bench", cwd: repo.dir, ...fields });
      const { exitCode, stdout, stderr } = await runProgram(
        process.execPath,
        [bin, "hook", "claude", ...flags],
        { input },
      );
      if (exitCode !== 0 || stdout !== "") throw new Error(`${hook_event_name}: ${stdout}${stderr}`);
    });
  const call = async (tool_name: string, tool_input: object, writes?: string): Promise<number> => {
    const fields = { tool_name, tool_input, tool_use_id: `call-${calls++}` };
    const before = await send("PreToolUse", fields);
    if (writes) repo.write({ [writes]: `written by call ${calls}\n` });
    return before + (await send("PostToolUse", fields));
  };
  return { send, call };
}

function typicalTurn(bin: string, flags: string[], files: number): () => Promise<number> {
  const repo = tmpRepo({
    ...Object.fromEntries(Array.from({ length: files }, (_, n) => [`${n}.txt`, `${n}\n`])),
    "package.json": '{ "scripts": { "test": "vitest run" } }\n',
  });
  repo.write({ "0.txt": "the person's edit\n" });
  const { send, call } = hooksOf(bin, flags, repo);
  return async () => {
    let total = await send("UserPromptSubmit", { prompt: "Mend it" });
    for (const command of READS) total += await call("Bash", { command });
    for (const path of ["1.txt", "2.txt", "3.txt"])
      total += await call("Edit", { file_path: repo.path(path) }, path);
    for (const command of ["npm test", "npm test"]) total += await call("Bash", { command });
    return total + (await send("Stop"));
  };
}

/** The CPU time of the children that `action` runs, for each of `times` runs. Linux counts it in hundredths of a second. */
async function cpuOf(times: number, action: () => Promise<unknown>): Promise<number> {
  const soFar = (): number => {
    const fields = readFileSync("/proc/self/stat", "utf8").split(") ").at(-1)?.split(" ") ?? [];
    return (Number(fields[13]) + Number(fields[14])) * 10;
  };
  const start = soFar();
  for (let run = 0; run < times; run++) await action();
  return (soFar() - start) / times;
}

function filledRepo(files: number): Repo {
  const repo = tmpRepo();
  fill(repo.dir, files);
  repo.commit("Initial commit");
  return repo;
}

/** jj snapshots the working copy before each of its commands. */
async function besideJj(files: number): Promise<Row> {
  const { call } = hooksOf(BIN, ["--guard"], filledRepo(files));
  const ours = () => cpuOf(5, () => call("Bash", { command: "./generate" }, "made.txt"));
  const row = {
    name: "hooks around an unknown command, CPU",
    size: sizeOf(files, "files"),
    unit: "ms",
  } as const;
  const theirs = filledRepo(files);
  const jj = async (...args: string[]): Promise<void> => {
    const { exitCode, stderr } = await runProgram("jj", args, { cwd: theirs.dir });
    if (exitCode !== 0) throw new Error(`jj ${args.join(" ")}: ${stderr}`);
  };
  if (theirs.sh("command -v jj || true") === "") return { ...row, ours: (await medians(5, { ours })).ours };
  await jj("git", "init", "--colocate");
  let writes = 0;
  const twice = async (): Promise<void> => {
    await jj("status");
    theirs.write({ "made.txt": `${writes++}\n` });
    await jj("status");
  };
  const took = await medians(5, { ours, jj: () => cpuOf(5, twice) });
  return { ...row, ours: took.ours, baseline: { name: "jj status twice", value: took.jj } };
}

export const suite: Suite = async function* (scale) {
  const files = scaled(100, scale);
  const ours = typicalTurn(BIN, ["--guard"], files);
  const row = {
    name: "hooks of a turn: 10 reads, 3 edits, 2 test runs",
    size: sizeOf(files, "files"),
    unit: "ms",
  } as const;
  if (RELEASED) {
    // Each build runs as its own `install` sets it up.
    const took = await medians(5, { ours, released: typicalTurn(RELEASED, [], files) });
    yield {
      ...row,
      ours: took.ours,
      baseline: { name: "first release", value: took.released },
      target: { ratio: 0.75 },
    };
  } else yield { ...row, ours: (await medians(5, { ours })).ours };
  yield await besideJj(scaled(10_000, scale));
};
