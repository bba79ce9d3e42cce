import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { runProgram } from "@handrail/testkit";
import { expect, test } from "vitest";
import { setUpPool } from "./support/pool.js";

test("the README's example runs, and its process ends by itself", async () => {
  const { redis, repo } = await setUpPool();
  const example =
    /```js\n(.*?)```/s.exec(readFileSync(new URL("../README.md", import.meta.url), "utf8"))?.[1] ?? "";
  // It is started where its imports resolve.
  const input = `process.chdir(${JSON.stringify(repo.dir)});\n${example}`;
  const cwd = fileURLToPath(new URL("..", import.meta.url));

  const result = await runProgram(process.execPath, ["--input-type=module"], {
    cwd,
    input,
    env: { QUEUE_URL: redis.url },
  });

  expect(result).toMatchObject({
    exitCode: 0,
    stderr: "",
    stdout: "{ status: 'applied', paths: [ 'NOTES.md' ] }\n",
  });
});
