// @ts-check
// Backs the root's npm scripts. A new machine has npm and no pnpm, so pnpm comes through npx.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { installCommands, publicManifests } from "./install-commands.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const { packageManager, bin } = JSON.parse(await readFile(join(root, "package.json"), "utf8"));
const [task = "", ...args] = process.argv.slice(2);

/**
 * Starts a program in the repository, and resolves to its exit code.
 * @param {string[]} words
 * @param {{ stdout?: 1 | 2 }} [options] Set-up prints to stderr, which leaves stdout to the app.
 * @returns {Promise<number>}
 */
async function start([file = "", ...rest], { stdout = 1 } = {}) {
  const child = spawn(file, rest, {
    cwd: root,
    env: {
      ...process.env,
      TURBO_TELEMETRY_DISABLED: "1",
      HANDRAIL_INSTALLING: "1",
      // npx would take over the `-g` of the `npm install` that called us, and then not find the pnpm that it has fetched.
      npm_config_global: undefined,
      // The `handrail` command's bytecode and a test's result each hold for one Node only.
      HANDRAIL_NODE: process.version,
    },
    stdio: ["ignore", stdout, 2],
    shell: process.platform === "win32",
  });
  const [code] = await once(child, "exit");
  return code ?? 1;
}

/**
 * Waits for all of these programs, and exits with the code of the first that failed.
 * @param {Promise<number>[]} programs
 */
async function finish(...programs) {
  const failure = (await Promise.all(programs)).find((code) => code !== 0);
  if (failure) process.exit(failure);
}

/** @param {string[]} words */
function pnpm(...words) {
  return finish(start(["npx", "-y", packageManager, ...words], { stdout: 2 }));
}

async function build() {
  const install = ["install", "--frozen-lockfile", "--prod=false", "--config.confirmModulesPurge=false"];
  await pnpm(...install, "--loglevel=error");
  await pnpm("exec", "turbo", "run", "build");
}

/**
 * Builds, and then runs one of the repository's tools, which npm has put on the PATH.
 * @param {string[]} words
 */
async function buildAndRun(...words) {
  await build();
  await finish(start(words));
}

/**
 * Starts an app in the folder that the user called from, without what npm added to the environment:
 * the app's own `npm test` must see the user's project and tools, not ours.
 * @param {string} name
 */
async function launch(name) {
  await build();
  process.chdir(process.env.INIT_CWD ?? process.cwd());
  for (const key of Object.keys(process.env)) {
    if (/^(npm_(package_|lifecycle_|config_(local_|global_)?prefix$)|INIT_CWD$)/.test(key))
      delete process.env[key];
  }
  const ourTools = join(root, "node_modules", ".bin");
  const path = (process.env.PATH ?? "").split(delimiter);
  process.env.PATH = path.filter((folder) => folder !== ourTools).join(delimiter);
  const file = join(root, bin[name]);
  process.argv = [process.execPath, file, ...args];
  await import(pathToFileURL(file).href);
}

/**
 * npm runs a script in the repository's root, so a path must be found from where the user called.
 * @param {string} word
 */
function fromCaller(word) {
  return /^(-|\d+$)/.test(word) ? word : resolve(process.env.INIT_CWD ?? ".", word);
}

/** @type {Record<string, () => Promise<void>>} */
const tasks = {
  build,
  start: () => launch("minimal-agent"),
  tgbot: () => launch("tgbot"),
  async test() {
    await build();
    await finish(start(["biome", "ci", "--error-on-warnings"]), start(["tsc"]), start(["knip"]));
    await finish(start(args.length > 0 ? ["vitest", "run", ...args] : ["node", "scripts/changed-tests.js"]));
  },
  // Tests that need more than Node and git. The first argument names them.
  suite: () => buildAndRun("vitest", "run", "--mode", ...args),
  bench: () => buildAndRun("tsx", "bench/src/main.ts", ...args),
  soak: () => buildAndRun("tsx", "soak/src/main.ts", ...args),
  replay: () => buildAndRun("tsx", "replay/src/main.ts", ...args.map(fromCaller)),
  hosts: () => buildAndRun("tsx", "apps/cli/test/real-hosts/main.ts", ...args),
  async tarballs() {
    await build();
    const [folder, manifests] = [join(root, "tarballs"), await publicManifests(root)];
    const filters = manifests.map(({ name }) => `--filter=${name}`);
    await pnpm(...filters, "pack", "--loglevel=error", "--out", join(folder, "%s.tgz"));
    await pnpm("--filter=handrail-vscode", "run", "vsix", "--out", join(folder, "handrail.vsix"));
    for (const [name, command] of installCommands(manifests, folder)) console.log(`# ${name}\n${command}\n`);
    await finish(start(["node", bin.handrail, "plugins", join(folder, "plugins")]));
  },
  // npm calls this to build an install from git. pnpm calls it after its own install, which needs nothing more.
  async prepare() {
    const calledByPnpm =
      process.env.HANDRAIL_INSTALLING || process.env.npm_config_user_agent?.startsWith("pnpm");
    if (!calledByPnpm) await build();
  },
};

const run = tasks[task];
if (!run) throw new Error(`Unknown task "${task}". The tasks are: ${Object.keys(tasks).join(", ")}.`);
await run();
