import { access, constants, readFile, writeFile } from "node:fs/promises";
import { join, resolve, sep } from "node:path";
import { GitError } from "@handrail/git-runner";
import type { Config } from "@handrail/worktree-merge";
import { askGit, type Checkout } from "../checkout/checkout.js";
import { Refusal } from "./refusal.js";

// `git commit` would run these itself. But it commits whatever they stage, and on whichever commit is HEAD by then.
const HOOKS = ["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"] as const;

type Hook = (typeof HOOKS)[number];

const MAX_QUOTED_CHARACTERS = 16_000;

/** The repository's commit hooks. */
export class Hooks {
  private constructor(
    private readonly checkout: Checkout,
    private readonly installed: Hook[],
    private readonly folder?: string,
  ) {}

  /** Finds out which hooks there are. */
  static async find(checkout: Checkout, config: Config): Promise<Hooks> {
    // Newer versions of git also take hooks from the configuration.
    if ([...config.keys()].some((key) => key.startsWith("hook."))) return new Hooks(checkout, [...HOOKS]);
    const folder = config.has("core.hookspath")
      ? resolve(checkout.root, await askGit(checkout, ["rev-parse", "--git-path", "hooks"]))
      : join(checkout.commonDir, "hooks");
    const found = await Promise.allSettled(HOOKS.map((hook) => access(join(folder, hook), constants.X_OK)));
    return new Hooks(
      checkout,
      HOOKS.filter((_, index) => found[index]?.status === "fulfilled"),
      folder,
    );
  }

  /** Whether any hook runs before the commit is made. */
  get anyBefore(): boolean {
    return this.installed.some((hook) => hook !== "post-commit");
  }

  /** Runs the hooks that come before a commit, as git does, and returns the message as they left it. */
  async runBefore(message: Buffer, index: NodeJS.ProcessEnv): Promise<Buffer> {
    // `commitlint --edit` reads this very file, whatever it is handed.
    const file = join(this.checkout.gitDir, "COMMIT_EDITMSG");
    await writeFile(file, message);
    const author = await askGit(this.checkout, ["var", "GIT_AUTHOR_IDENT"]);
    const [, GIT_AUTHOR_NAME, GIT_AUTHOR_EMAIL, date] = /^(.*) <(.*)> (.*)$/.exec(author) ?? [];
    const env = { ...index, GIT_AUTHOR_NAME, GIT_AUTHOR_EMAIL, GIT_AUTHOR_DATE: `@${date}` };
    await this.#run("pre-commit", [], env);
    await this.#run("prepare-commit-msg", [file, "message"], env);
    await this.#run("commit-msg", [file], env);
    return readFile(file);
  }

  /** Runs the hook that follows a commit. */
  async runAfter(): Promise<void> {
    await this.#run("post-commit", [], {}).catch((error: unknown) => {
      // As in git, nothing that happens in this hook undoes the commit.
      if (!(error instanceof Refusal || error instanceof GitError)) throw error;
    });
  }

  async #run(hook: Hook, args: string[], env: NodeJS.ProcessEnv): Promise<void> {
    if (!this.installed.includes(hook)) return;
    // `git hook run` came with git 2.36. An alias starts a hook's file in the same way, on every git and system.
    const start = this.folder
      ? ["-c", 'alias.handrail-hook=!"$HANDRAIL_HOOK"', "handrail-hook"]
      : ["hook", "run", "--ignore-missing", hook, "--"];
    const HANDRAIL_HOOK = this.folder && join(this.folder, hook).replaceAll(sep, "/");
    try {
      await this.checkout.git([...start, ...args], { env: { ...env, HANDRAIL_HOOK } });
    } catch (error) {
      if (!(error instanceof GitError) || error.exitCode === null) throw error;
      const output = `${error.stdout}${error.stderr}`.trim().slice(-MAX_QUOTED_CHARACTERS);
      throw new Refusal(
        `The ${hook} hook rejected the commit, with exit code ${error.exitCode}.\n${output}`.trim(),
      );
    }
  }
}
