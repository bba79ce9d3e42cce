import { execFile } from "node:child_process";
import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { lstat, writeFile } from "node:fs/promises";
import { promisify } from "node:util";
import { GitCommitGuard } from "@handrail/commit-guard";
import { type Repo, tmpRepo } from "@handrail/testkit";
import { median, medians, type Row, type Suite, scaled, sizeOf, time } from "../measure.js";

const run = promisify(execFile);

export const suite: Suite = async function* (scale) {
  // These sizes are at the far end of what a checkout sees, so they shrink with the scale but do not grow.
  const size = (usual: number): number => scaled(usual, Math.min(scale, 1));
  yield* longRecord(size(2000));
  yield* editedLockfile(size(50_000));
  yield await manyNewFiles(size(20_000));
  yield* manyDirtyFiles(size(5000));
};

/** Makes `count` files, each with a text of its own, and gives their paths. */
function makeFiles(repo: Repo, count: number): string[] {
  return Array.from({ length: count }, (_, index) => {
    const folder = repo.path(`folder-${Math.floor(index / 100)}`);
    if (index % 100 === 0) mkdirSync(folder);
    writeFileSync(`${folder}/${index}.txt`, `line one of ${index}\nline two of ${index}\n`);
    return `${folder}/${index}.txt`;
  });
}

/** Times a call in a process of its own, so that its memory can be told from ours. */
async function alone(repo: Repo, call: string): Promise<{ ms: number; megabytes: number }> {
  const script = `
    import { appendFile } from "node:fs/promises";
    import { GitCommitGuard } from ${JSON.stringify(import.meta.resolve("@handrail/commit-guard"))};
    const guard = new GitCommitGuard(".", { id: "agent" });
    const start = performance.now();
    await ${call};
    console.log(JSON.stringify({ ms: performance.now() - start, megabytes: process.resourceUsage().maxRSS / 1024 }));`;
  const options = { cwd: repo.dir, timeout: 600_000 };
  return JSON.parse((await run(process.execPath, ["--input-type=module", "-e", script], options)).stdout);
}

async function* longRecord(steps: number): AsyncIterable<Row> {
  const [late, early] = [steps, Math.ceil(steps / 10)].map((count) => {
    const repo = tmpRepo({ "a.txt": "a\n" });
    const guard = new GitCommitGuard(repo.dir, { id: "agent" });
    let done = 0;
    const step = async (): Promise<number> => {
      if (done % 10 === 0) await guard.checkpoint({ label: `prompt ${done}` });
      const path = `${done++ % 20}.txt`;
      return time(() => guard.track(() => writeFile(repo.path(path), `edit ${done}\n`), { paths: [path] }));
    };
    return { repo, count, step };
  }) as [Stepper, Stepper];
  for (const { count, step } of [late, early]) for (let done = 0; done < count; done++) await step();
  const took = await medians(41, { late: late.step, early: early.step });
  const size = sizeOf(steps, "steps");
  const beside = `after ${early.count}`;
  yield {
    name: "a late step",
    size,
    unit: "ms",
    ours: took.late,
    baseline: { name: beside, value: took.early },
    target: { ratio: 1.2 },
  };
  const fold = ({ repo }: Stepper): number =>
    (statSync(repo.path(".git/handrail/commit-guard/fold.json"), { throwIfNoEntry: false })?.size ?? 0) / 1e6;
  yield {
    name: "state that a step reads",
    size,
    unit: "MB",
    ours: fold(late),
    baseline: { name: beside, value: fold(early) },
    target: { ratio: 1.2 },
  };
}

interface Stepper {
  repo: Repo;
  count: number;
  step(): Promise<number>;
}

async function* editedLockfile(packages: number): AsyncIterable<Row> {
  const entry = (index: number, version = 0): string =>
    `"package-${index}":\n  version "1.${version}.0"\n  integrity sha512-${`${index}.${version}`.padEnd(44, "x")}\n\n`;
  const entries = Array.from({ length: packages }, (_, index) => entry(index));
  const repo = tmpRepo({ "yarn.lock": entries.join("") });
  const guard = new GitCommitGuard(repo.dir, { id: "agent" });
  const edit = async (count: number): Promise<void> => {
    const index = (count * 7919) % packages;
    entries[index] = entry(index, count);
    await guard.track(() => writeFile(repo.path("yarn.lock"), entries.join("")));
  };
  const measure = async (): Promise<{ ms: number; megabytes: number }> => {
    const samples = [];
    for (let round = 0; round < 3; round++) samples.push(await alone(repo, "guard.changes()"));
    return {
      ms: median(samples.map(({ ms }) => ms)),
      megabytes: median(samples.map(({ megabytes }) => megabytes)),
    };
  };
  await edit(1);
  const one = await measure();
  for (let count = 2; count <= 40; count++) await edit(count);
  const forty = await measure();
  const size = `40 edits of a ${(entries.join("").length / 1e6).toFixed(1)} MB lockfile`;
  yield {
    name: "changes()",
    size,
    unit: "ms",
    ours: forty.ms,
    baseline: { name: "after one edit", value: one.ms },
    target: { ratio: 3 },
  };
  yield { name: "memory of changes()", size, unit: "MB", ours: forty.megabytes, target: { atMost: 250 } };
}

async function manyNewFiles(count: number): Promise<Row> {
  const repo = tmpRepo({ "a.txt": "a\n" });
  const guard = new GitCommitGuard(repo.dir);
  const step = await guard.begin();
  makeFiles(repo, count);
  const ours = await time(() => guard.end(step));
  const value = await time(() => run("git", ["add", "-A"], { cwd: repo.dir }));
  return {
    name: "ending a step",
    size: sizeOf(count, "new files"),
    unit: "ms",
    ours,
    baseline: { name: "git add -A", value },
    target: { ratio: 2 },
  };
}

async function* manyDirtyFiles(few: number): AsyncIterable<Row> {
  const STEP = `guard.track(() => appendFile("a.txt", "more\\n"))`;
  const results = [];
  for (const count of [few, few * 10]) {
    const repo = tmpRepo({ "a.txt": "a\n" });
    const files = makeFiles(repo, count);
    const first = await alone(repo, STEP);
    if (count === few) yield await stepBesideStatus(repo, files);
    results.push({ first, step: await alone(repo, STEP), commit: await alone(repo, `guard.commit("Work")`) });
  }
  const [small, large] = results as [(typeof results)[0], (typeof results)[0]];
  const size = sizeOf(few * 10, "dirty files");
  for (const [name, key] of [
    ["a step", "step"],
    ["a commit", "commit"],
  ] as const) {
    const baseline = { name: `beside ${sizeOf(few, "files")}`, value: small[key].ms };
    yield { name, size, unit: "ms", ours: large[key].ms, baseline, target: { ratio: 10 } };
  }
  const ours = Math.max(...Object.values(large).map(({ megabytes }) => megabytes));
  yield { name: "most memory of a step or commit", size, unit: "MB", ours, target: { atMost: 400 } };
}

async function stepBesideStatus(repo: Repo, files: string[]): Promise<Row> {
  const guard = new GitCommitGuard(repo.dir, { id: "agent" });
  let edits = 0;
  const took = await medians(7, {
    ours: () => time(() => guard.track(() => writeFile(repo.path("a.txt"), `edit ${edits++}\n`))),
    plain: () =>
      time(async () => {
        await run("git", ["--no-optional-locks", "status", "--porcelain", "-z", "-uall"], { cwd: repo.dir });
        await Promise.all(files.map((file) => lstat(file)));
      }),
  });
  const baseline = { name: "git status and a stat of each", value: took.plain };
  return {
    name: "a step",
    size: sizeOf(files.length, "dirty files"),
    unit: "ms",
    ours: took.ours,
    baseline,
    target: { ratio: 6 },
  };
}
