import { fileURLToPath } from "node:url";
import { GitCommitGuard } from "@handrail/commit-guard";
import type { Repo } from "@handrail/testkit";

export const HANDRAIL = fileURLToPath(new URL("../node_modules/handrail/bin/handrail.js", import.meta.url));

/** An agent under hooks, in this process. */
export function agentIn(repo: Repo) {
  const guard = new GitCommitGuard(repo.dir, { id: "agent" });
  return {
    guard,
    /** A turn in which a file tool writes. */
    async turn(label: string, files: Record<string, string>): Promise<void> {
      await guard.checkpoint({ label });
      await guard.track(() => repo.write(files), { paths: Object.keys(files) });
    },
    /** Starts a command that could write anything, and returns the function that ends it. */
    async startScript(): Promise<() => Promise<unknown>> {
      const step = await guard.begin({ writes: { kind: "anything" }, command: "./generate" });
      return () => guard.end(step);
    },
    /** The owner of each uncommitted line, by its number. */
    async owners(path: string): Promise<Record<number, string>> {
      const ranges = await guard.blame(path);
      return Object.fromEntries(
        ranges.flatMap(({ start, end, owner }) =>
          Array.from({ length: end - start + 1 }, (_, n) => [start + n, owner]),
        ),
      );
    },
  };
}
