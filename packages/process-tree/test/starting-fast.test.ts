import { runProgram } from "@handrail/testkit";
import { expect, test } from "vitest";

// execa is an ES module, but the cross-spawn that it imports shows in the cache of `require`.
test.each([
  ["bare", "runBare", false],
  ["index", "runProcess", true],
])("dist/%s.js runs a program with %s, and loads execa: %s", async (entry, name, loads) => {
  const code = `const { ${name}: run } = await import("${new URL(`../dist/${entry}.js`, import.meta.url)}");
    const { stdout, cleanup } = await run("echo", ["hi"]);
    const { cache } = (await import("node:module")).createRequire(process.execPath);
    console.log(JSON.stringify([stdout, cleanup, Object.keys(cache).join().includes("cross-spawn")]));`;
  const { stdout } = await runProgram(process.execPath, ["--input-type=module", "-e", code]);
  expect(JSON.parse(stdout)).toEqual(["hi\n", "verified", loads]);
});
