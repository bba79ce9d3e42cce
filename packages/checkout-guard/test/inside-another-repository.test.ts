import { tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { checkCommand } from "../src/index.js";

test("a ceiling hides the repository above, as it does from git", async () => {
  const outer = tmpRepo({ "plain/a.txt": "" });
  outer.sh("git init -q protected && git init -q other");
  const options = { cwd: outer.path("protected"), protectedRoots: [outer.path("protected")] };
  // Where `plain` is in no repository, the look fails and the shell stays in the protected checkout.
  const command = "git -C ../plain status && cd ../other; git stash";

  const without = await checkCommand(command, { ...options, env: {} });
  const under = await checkCommand(command, {
    ...options,
    env: { GIT_CEILING_DIRECTORIES: `${outer.dir}/` },
  });

  expect([without.blocked, under.blocked]).toEqual([false, true]);
});
