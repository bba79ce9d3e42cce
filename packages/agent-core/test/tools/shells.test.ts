import { tmpRepo } from "@handrail/testkit";
import { afterEach, expect, test, vi } from "vitest";
import { findBash } from "../../src/tools/commands/find-bash.js";
import { OutputTail, redactingOutput } from "../../src/tools/commands/output.js";
import { plainFolder, toolbox } from "./toolbox.js";

afterEach(() => vi.unstubAllEnvs());

const WSL = "C:\\Windows\\System32\\bash.exe";

test.each([
  [
    "a default install",
    { Path: "C:\\Windows\\System32;D:\\Git\\cmd" },
    ["D:\\Git\\bin\\bash.exe", "D:\\Git\\cmd\\git.exe"],
  ],
  [
    "git's own folder",
    { PATH: '"D:\\Git\\mingw64\\bin"' },
    ["D:\\Git\\bin\\bash.exe", "D:\\Git\\mingw64\\bin\\git.exe"],
  ],
  ["no git on the PATH", { PROGRAMFILES: "C:\\Program Files" }, ["C:\\Program Files\\Git\\bin\\bash.exe"]],
  ["another bash", { PATH: "C:\\Windows\\System32\\;C:\\msys\\bin" }, ["C:\\msys\\bin\\bash.exe"]],
  ["only WSL's", { PATH: "C:\\Windows\\System32;." }, [undefined, "bash.exe"]],
])("bash on Windows, with %s", async (_, env, files) => {
  expect(await findBash(env, "win32", async (file) => [...files, WSL].includes(file))).toBe(files[0]);
});

test.each([
  [["/bin/bash", "/opt/bin/bash"], "/bin/bash"],
  [["/opt/bin/bash"], "/opt/bin/bash"],
  [["bin/bash", "bash"], undefined],
])("bash among %j is %s", async (files, found) => {
  expect(await findBash({ PATH: "bin::/opt/bin" }, "linux", async (file) => files.includes(file))).toBe(
    found,
  );
});

test("a command does not inherit the repository of the hook that started the agent", async () => {
  const other = tmpRepo({ "a.txt": "" });
  const folder = plainFolder();
  vi.stubEnv("GIT_DIR", other.path(".git"));
  expect((await toolbox(folder.dir).call("run_shell", { command: "git init -q" })).status).toBe("ok");
  expect([other.git("config", "core.bare"), folder.exists(".git/HEAD")]).toEqual(["false\n", true]);
});

test("a key is hidden in live output wherever the chunks cut it", () => {
  const text = "... key=sk-12.34\nend sk-12.34";
  for (let cut = 0; cut <= text.length; cut++) {
    const tail = new OutputTail(100);
    const { onOutput, end } = redactingOutput(
      (part) => part.replaceAll("sk-12.34", "*"),
      (part) => tail.add(part),
    );
    for (const chunk of [text.slice(0, cut), text.slice(cut)]) onOutput(chunk, "stdout");
    end();
    expect(tail.read()).toBe("... key=*\nend *");
  }
});

test("a long output keeps its end, and says how much is left out", () => {
  const tail = new OutputTail(4);
  for (const digit of "0123456789") tail.add(digit);
  expect([tail.read(), tail.read({ from: 8 }), tail.read({ from: 10 })]).toEqual([
    "[6 earlier characters are left out.]\n6789",
    "89",
    "",
  ]);
});
