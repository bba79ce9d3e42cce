import { readRawDiff, SpawnGitRunner } from "@handrail/git-runner";
import { tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { ABSENT, checkOut } from "../src/index.js";

test("both sides of a change come out through the checkout's filters, even where their paths clash", async () => {
  const repo = tmpRepo({
    ".gitattributes": "*.bat eol=crlf\n*.up filter=up\n",
    "a.bat": "1\n",
    spot: "file\n",
  });
  repo.sh("git config filter.up.smudge 'tr a-z A-Z'; rm spot; ln -s a.bat link");
  repo.write({ "a.bat": "2\n", "spot/b.up": "quiet\n" });
  repo.sh("chmod +x spot/b.up; git add -A; git commit -qm next");
  const git = async (args, options) =>
    (await new SpawnGitRunner(repo.dir).run(args, { ...options, encoding: "buffer" })).stdout;
  const changes = await readRawDiff(git, ["diff-tree", "HEAD^", "HEAD"]);
  const file = (text, executable = false) => ({ kind: "file", content: Buffer.from(text), executable });

  const entries = changes.flatMap(({ path, before, after }) =>
    [before, after].map((object) => ({ path, object })),
  );

  expect(await checkOut(git, entries)).toEqual([
    ...[file("1\r\n"), file("2\r\n")],
    ...[ABSENT, { kind: "symlink", target: Buffer.from("a.bat") }],
    ...[file("file\n"), ABSENT],
    ...[ABSENT, file("QUIET\n", true)],
  ]);
  expect(repo.status()).toEqual([]);
});
