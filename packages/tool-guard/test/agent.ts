import { cleanEnv, type Repo, runProgram, tmpRepo } from "@handrail/testkit";
import { type RunOptions, type RunResult, ToolGuard, type ToolGuardOptions } from "../src/index.js";

export interface Agent {
  tools: ToolGuard;
  /** Runs a command through the guard, with bash. */
  sh(command: string, options?: RunOptions): Promise<RunResult<number | null>>;
  /** "allowed", or the reason and the files of the refusal. Nothing runs. */
  verdict(command: string): Promise<string>;
}

export function agentIn(cwd: string, options: Partial<ToolGuardOptions> = {}): Agent {
  const tools = new ToolGuard({ cwd, env: cleanEnv(), ...options });
  return {
    tools,
    sh: (command, more) =>
      tools.run({ command }, async () => (await runProgram("bash", ["-c", command], { cwd })).exitCode, more),
    async verdict(command) {
      const decision = await tools.check({ command });
      return decision.status === "allowed" ? "allowed" : [decision.reason, ...decision.paths].join(" ");
    },
  };
}

/** A checkout in which the person has an unstaged, an untracked, an ignored and a stashed file, and a second branch. */
export function dirtyRepo(): Repo {
  const repo = tmpRepo({
    ".gitignore": ".env\nbuild/\n",
    "package.json": JSON.stringify({ scripts: { ship: "git commit -am ship" } }),
    "mine.txt": "one\n",
    "clean.txt": "one\n",
    "stashed.txt": "one\n",
    "src/app.js": "one\n",
  });
  repo.sh(
    "git switch -qc other && echo theirs > notes.txt && git add . && git commit -qm other && git switch -q main",
  );
  repo.write({ "stashed.txt": "stashed\n" });
  repo.git("stash", "push", "-m", "my idea");
  repo.write({ "mine.txt": "mine\n", "notes.txt": "notes\n", "drafts/a.md": "a\n", ".env": "KEY=1\n" });
  return repo;
}
