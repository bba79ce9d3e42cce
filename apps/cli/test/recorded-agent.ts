import { GitCommitGuard } from "@handrail/commit-guard";
import { type Files, type Repo, waitFor } from "@handrail/testkit";

/** An agent under hooks, in this process, which is much cheaper than a process for each hook. */
export function agentIn(repo: Repo, id = "agent") {
  const guard = new GitCommitGuard(repo.dir, { id });
  return {
    guard,
    /** A turn in which a file tool writes. */
    async turn(label: string, files: Files): Promise<void> {
      await guard.checkpoint({ label });
      await guard.track(() => repo.write(files), { paths: Object.keys(files) });
    },
    /** A turn in which these files change while a slow script runs, so that they are presumed. */
    async slowScript(files: Files): Promise<void> {
      await guard.checkpoint({ label: "Generate" });

      await guard.track(
        async () => {
          repo.write(files);
          const began = Date.now();
          await waitFor("the step to be a slow one", () => Date.now() - began > 1100);
        },
        { writes: { kind: "anything" }, command: "./generate" },
      );
    },
  };
}
