// npm run test:hosts -- [HOST…] [--record] [vitest's arguments]
// Installs the agents from npm, and then runs the *.hosts.ts files with no network but loopback.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { AGENTS, AGENTS_NODE, type AgentName, programFolder } from "./agents/agents.js";

const ROOT = fileURLToPath(new URL("../../../..", import.meta.url));
const LIFE_MS = 2 * 3_600_000;

const words = process.argv.slice(2);
const isAgent = (word: string): word is AgentName => Object.hasOwn(AGENTS, word);
const names = (words.some(isAgent) ? words : Object.keys(AGENTS)).filter(isAgent);

function install(name: AgentName): void {
  const { packages, needsNode = 20 } = AGENTS[name];
  const major = Number.parseInt(
    spawnSync(AGENTS_NODE, ["-p", "process.versions.node"]).stdout?.toString(),
    10,
  );
  if (!(major >= needsNode))
    throw new Error(`${name} needs Node ${needsNode}. Set HOSTS_NODE to the path of one.`);
  const folder = programFolder(name);
  const stamp = join(folder, encodeURIComponent(packages.join()));
  if (existsSync(stamp)) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), '{ "private": true }\n');
  const args = ["install", "--no-audit", "--no-fund", "--ignore-scripts", ...packages];
  const { status } = spawnSync("npm", args, { cwd: folder, stdio: "inherit", timeout: 600_000 });
  if (status !== 0) throw new Error(`npm could not install ${packages.join(" and ")}.`);
  writeFileSync(stamp, "");
}

for (const name of names) install(name);

// With a pid namespace of its own too, nothing that an agent starts outlives the run.
const namespaces = [
  ...(process.getuid?.() === 0 ? [] : ["-r"]),
  "-n",
  "-p",
  "-f",
  "--kill-child",
  "--mount-proc",
];
const vitest = [
  ...[process.execPath, "node_modules/vitest/vitest.mjs", "run", "--mode", "hosts", "--maxWorkers", "1"],
  ...["--testTimeout", "400000", "--passWithNoTests"],
  ...words.filter((word) => !isAgent(word) && word !== "--record"),
];
const { status, error } = spawnSync(
  "unshare",
  [...namespaces, "sh", "-c", 'ip link set lo up && "$@"; exit $?', "sh", ...vitest],
  {
    cwd: ROOT,
    stdio: "inherit",
    timeout: LIFE_MS,
    killSignal: "SIGKILL",
    env: {
      PATH: `${dirname(process.execPath)}:/usr/bin:/bin:/usr/sbin:/sbin`,
      TMPDIR: process.env.TMPDIR,
      NO_COLOR: process.env.NO_COLOR,
      HOSTS_NODE: AGENTS_NODE,
      HOSTS_CHOSEN: names.join(),
      HOSTS_RECORD: words.includes("--record") ? "1" : undefined,
    },
  },
);
if (error) throw error;
process.exitCode = status ?? 1;
