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
 * Runs pnpm in the repository, and exits with its code if it fails.
 * @param {string[]} words
 * @param {{ stdout?: 1 | 2 }} [options] Set-up prints to stderr, which leaves stdout to the app.
 */
async function pnpm(words, { stdout = 1 } = {}) {
  const child = spawn("npx", ["-y", packageManager, ...words], {
    cwd: root,
    env: {
      ...process.env,
      TURBO_TELEMETRY_DISABLED: "1",
      HANDRAIL_INSTALLING: "1",
      // The `handrail` command's bytecode suits one Node, so its cached build must not outlast a switch.
      HANDRAIL_NODE: process.version,
    },
    stdio: ["ignore", stdout, 2],
    shell: process.platform === "win32",
  });
  const [code] = await once(child, "exit");
  if (code !== 0) process.exit(code ?? 1);
}

async function build() {
  const install = ["install", "--frozen-lockfile", "--prod=false", "--config.confirmModulesPurge=false"];
  await pnpm([...install, "--loglevel=error"], { stdout: 2 });
  await pnpm(["exec", "turbo", "run", "build"], { stdout: 2 });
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
    await pnpm(["exec", "biome", "ci", "--error-on-warnings"]);
    await pnpm(["exec", "turbo", "run", "typecheck"]);
    await pnpm(["exec", "tsc"]);
    await pnpm(["exec", "knip"]);
    await pnpm(["exec", "vitest", "run", ...args]);
  },
  // Tests that need more than Node and git. The first argument names them.
  async suite() {
    await build();
    await pnpm(["exec", "vitest", "run", "--mode", ...args]);
  },
  async bench() {
    await build();
    await pnpm(["exec", "tsx", "bench/src/main.ts", ...args]);
  },
  async soak() {
    await build();
    await pnpm(["exec", "tsx", "soak/src/main.ts", ...args]);
  },
  async replay() {
    await build();
    await pnpm(["exec", "tsx", "replay/src/main.ts", ...args.map(fromCaller)]);
  },
  async hosts() {
    await build();
    await pnpm(["exec", "tsx", "apps/cli/test/real-hosts/main.ts", ...args]);
  },
  async tarballs() {
    await build();
    const [folder, manifests] = [join(root, "tarballs"), await publicManifests(root)];
    const filters = manifests.map(({ name }) => `--filter=${name}`);
    await pnpm([...filters, "pack", "--loglevel=error", "--out", join(folder, "%s.tgz")], { stdout: 2 });
    await pnpm(["--filter=handrail-vscode", "run", "vsix", "--out", join(folder, "handrail.vsix")], {
      stdout: 2,
    });
    for (const [name, command] of installCommands(manifests, folder)) console.log(`# ${name}\n${command}\n`);
    await pnpm(["exec", "node", bin.handrail, "plugins", join(folder, "plugins")]);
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
