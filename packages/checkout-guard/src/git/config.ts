import { dirname } from "node:path/posix";
import type { GitRunner } from "@handrail/git-runner";
import { checkoutAt, commonDirOf, settingsIn } from "../disk/checkouts.js";
import type { Disk } from "../disk/disk.js";
import { joinPath, toSystem } from "../disk/paths.js";
import type { State } from "../model/state.js";
import { UNKNOWN } from "../model/text.js";
import { exportedValue } from "../model/variables.js";
import type { CommandContext } from "../types.js";
import { pathVariable, settingOf } from "./call.js";

/**
 * The only variables that the command may set for our own call of git. Others, such as `PATH` or `GIT_TRACE`, would
 * let a command that is only being checked run a program or write a file.
 */
const CONFIG_VARIABLES = [
  "HOME",
  "XDG_CONFIG_HOME",
  "GIT_CONFIG_GLOBAL",
  "GIT_CONFIG_SYSTEM",
  "GIT_CONFIG_NOSYSTEM",
];

const MAX_LOOKUPS = 32;
const LOOKUP_TIMEOUT_MS = 10_000;

type Aliases = Map<string, { text: string; local: boolean }>;

function toSystemValue(value: string | undefined): string | undefined {
  return value && toSystem(value);
}

function parseAliases(output: string): Aliases {
  const entries = [...output.matchAll(/([^\0]*)\0([^\n\0]*)\n?([^\0]*)\0/g)];
  return new Map(
    entries.map(([, scope, key = "", text = ""]) => [
      key,
      { text, local: scope === "local" || scope === "worktree" },
    ]),
  );
}

/** git's configuration as the command would find it, for the length of one check. */
export class GitConfig {
  readonly #context: CommandContext;
  readonly #disk: Disk;
  readonly #written = new Map<string, string>();
  readonly #aliases = new Map<string, Aliases | undefined>();

  constructor(context: CommandContext, disk: Disk) {
    this.#context = context;
    this.#disk = disk;
  }

  /** Notes that the command runs `git config key value`, for the user or for the repository that it is in. */
  async set(key: string, value: string, state: State, global: boolean): Promise<void> {
    if (/^(alias|clean)\./i.test(key))
      this.#written.set(`${global ? "" : await this.#repository(state)}:${key.toLowerCase()}`, value);
  }

  /** What an alias stands for: undefined if there is none, and unknown if git cannot tell us. */
  async alias(name: string, state: State): Promise<string | undefined> {
    const key = `alias.${name.toLowerCase()}`;
    const own = settingOf(state, key) ?? this.#written.get(`${await this.#repository(state)}:${key}`);
    if (own !== undefined) return own;
    const env = Object.fromEntries(
      CONFIG_VARIABLES.map((each) => [each, toSystemValue(exportedValue(state, each))]),
    );
    const named = pathVariable(state, "GIT_DIR");
    const gitDir = named && (await this.#disk.find(named)).entry.source;
    const args = [
      "-C",
      toSystem(await this.#existingFolder(state.cwd)),
      ...(gitDir ? ["--git-dir", toSystem(gitDir)] : []),
    ];
    const id = JSON.stringify([args, env]);
    if (!this.#aliases.has(id) && this.#aliases.size < MAX_LOOKUPS)
      this.#aliases.set(id, await this.#ask(args, env));
    const aliases = this.#aliases.get(id);
    if (!aliases) return UNKNOWN;
    const saved = aliases.get(key);
    if (saved?.local) return saved.text;
    return this.#written.get(`:${key}`) ?? saved?.text ?? this.#fromWrittenFile(name, state);
  }

  /** Whether `git clean` is sure to refuse without `--force`. Any sign of the setting, or of an include, says no. */
  async requiresForce(state: State): Promise<boolean> {
    const key = "clean.requireforce";
    if ((settingOf(state, key) ?? pathVariable(state, "GIT_DIR")) !== undefined) return false;
    if ([...this.#written.keys()].some((each) => each.endsWith(key))) return false;
    if (!(await checkoutAt(this.#disk, state.cwd))) return false;
    const texts = await Promise.all((await this.#files(state)).map((file) => this.#disk.read(file)));
    return !/requireforce|\[include|worktreeconfig/i.test(texts.join());
  }

  /** The configuration files, the one that wins first. */
  async #files(state: State): Promise<string[]> {
    const home = exportedValue(state, "HOME") ?? "";
    return [
      `${await this.#repository(state)}/config`,
      exportedValue(state, "GIT_CONFIG_GLOBAL") ?? `${home}/.gitconfig`,
      `${exportedValue(state, "XDG_CONFIG_HOME") ?? `${home}/.config`}/git/config`,
      exportedValue(state, "GIT_CONFIG_SYSTEM") ?? "/etc/gitconfig",
    ].map((file) => joinPath(state.cwd, file));
  }

  /** A new alias in a configuration file that the command writes, which git cannot tell us of yet. */
  async #fromWrittenFile(name: string, state: State): Promise<string | undefined> {
    for (const file of /^[a-z][a-z\d-]{0,99}$/i.test(name) ? await this.#files(state) : []) {
      const { kind, source } = (await this.#disk.find(file)).entry;
      const values = kind === "file" && !source ? await settingsIn(this.#disk, file, name) : [];
      if (values.length > 0) return values.at(-1);
    }
    return undefined;
  }

  async #repository(state: State): Promise<string> {
    const top = await checkoutAt(this.#disk, state.cwd);
    return pathVariable(state, "GIT_DIR") ?? (top ? await commonDirOf(this.#disk, top) : state.cwd);
  }

  /** The nearest folder that is really on disk, since the command may not have made its own yet. */
  async #existingFolder(path: string): Promise<string> {
    const start = path.startsWith("/") ? path : this.#context.cwd;
    for (let folder = (await this.#disk.find(start)).path; folder !== "/"; folder = dirname(folder)) {
      const { kind, source } = (await this.#disk.find(folder)).entry;
      if (kind === "folder" && source) return source;
    }
    return "/";
  }

  async #ask(location: string[], env: NodeJS.ProcessEnv): Promise<Aliases | undefined> {
    const { signal } = this.#context;
    const git = await this.#runner();
    try {
      const args = [...location, "config", "--null", "--show-scope", "--get-regexp", "^alias\\."];
      const options = { cwd: "/", env, signal, timeoutMs: LOOKUP_TIMEOUT_MS, allowExitCodes: [1] };
      return parseAliases((await git.run(args, options)).stdout);
    } catch {
      // The alias then counts as unknown, which blocks the command where it matters and says so.
      signal?.throwIfAborted();
      return undefined;
    }
  }

  async #runner(): Promise<GitRunner> {
    if (this.#context.git) return this.#context.git;
    const { SpawnGitRunner } = await import("@handrail/git-runner");
    return new SpawnGitRunner("/", {
      env: { PATH: process.env.PATH, ...(this.#context.env ?? process.env) },
    });
  }
}
