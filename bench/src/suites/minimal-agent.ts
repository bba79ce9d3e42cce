import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { runProgram, startModelServer, startProgram, tmpRepo } from "@handrail/testkit";
import { largeRepo } from "../large-repo.js";
import { medians, type Suite, sizeOf, time } from "../measure.js";

const BIN = fileURLToPath(new URL("../../../apps/minimal-agent/bin/minimal-agent.js", import.meta.url));
const ROUNDS = 11;

async function timeNode(...args: string[]): Promise<number> {
  return time(async () => {
    const { exitCode, stderr } = await runProgram(process.execPath, args);
    if (exitCode !== 0) throw new Error(`node ${args.join(" ")} failed: ${stderr}`);
  });
}

/** From the start of Node on a pseudo-terminal until it shows a prompt. `script` is util-linux's. */
async function timeToPrompt(args: string, cwd: string, env: NodeJS.ProcessEnv): Promise<number> {
  const command = `echo started; exec "$NODE" ${args}`;
  const { child, output, finished } = startProgram("script", ["-qefc", command, "/dev/null"], {
    cwd,
    env: { ...env, NODE: process.execPath, BIN, TERM: "xterm", SHELL: "/bin/sh" },
  });
  const shown = async (text: string): Promise<void> => {
    while (!output.stdout.includes(text)) {
      if (child.stdout.readableEnded) throw new Error(`No prompt was shown: ${output.stdout}`);
      await Promise.race([once(child.stdout, "data"), finished]);
    }
  };
  await shown("started");
  const elapsed = await time(() => shown("> "));
  child.stdin.write("\x04");
  await finished;
  return elapsed;
}

export const suite: Suite = async function* (scale) {
  const version = await medians(ROUNDS, {
    ours: () => timeNode(BIN, "--version"),
    node: () => timeNode("-e", ""),
  });
  yield {
    name: "--version",
    size: "1 start",
    unit: "ms",
    ours: version.ours,
    baseline: { name: "bare Node", value: version.node },
    target: { ratio: 1.6 },
  };

  const env = (await startModelServer([])).env();
  const large = largeRepo(scale);
  const places = [
    { dir: tmpRepo({ "a.txt": "" }).dir, size: "1 file" },
    { dir: large.repo.dir, size: sizeOf(large.tracked * 2, "files") },
  ];
  for (const { dir, size } of places) {
    const { ours, node } = await medians(ROUNDS, {
      ours: () => timeToPrompt('"$BIN"', dir, env),
      node: () => timeToPrompt(`-e 'fs.writeSync(1, "> ")'`, dir, env),
    });
    yield {
      name: "first prompt",
      size,
      unit: "ms",
      ours,
      baseline: { name: "bare Node", value: node },
      target: { ratio: 3 },
    };
  }
};
