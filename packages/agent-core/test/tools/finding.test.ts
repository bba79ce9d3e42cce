import { tmpRepo } from "@handrail/testkit";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { plainFolder, toolbox } from "./toolbox.js";

describe("list_files", () => {
  test.each([".", "app", "linked"])("leaves out just what git ignores, from %s", async (place) => {
    const repo = tmpRepo({
      ".gitignore": "\ufeff*.log\r\n/top.txt\r\nbuild/\r\napp/generated\r\n",
      "app/.gitignore": "!keep.log\n!build/\n\\#odd\n",
    });
    repo.git("worktree", "add", "-q", "linked");
    repo.write({ ".git/info/exclude": "private*\n/linked\n" });
    const names = [
      "a.log",
      "A.LOG",
      "keep.log",
      "top.txt",
      "build/x",
      "build/y.log",
      "generated/x",
      "#odd",
      "private.md",
      "...",
      "[id].ts",
    ];
    for (const prefix of ["", "app/", "linked/"])
      repo.write(Object.fromEntries(names.map((name) => [prefix + name, ""])));

    const { output } = await toolbox(repo.path(place)).call("list_files");
    const fromGit = repo
      .git("-C", place, "ls-files", "-zco", "--exclude-standard")
      .split("\0")
      .filter(Boolean);
    expect(output.split("\n").filter((line) => !line.endsWith("/"))).toEqual(fromGit.sort());
  });

  test("lists an ignored folder when asked for it, and never the agent's state or a linked folder", async () => {
    const folder = plainFolder({
      ".gitignore": "vendor\n",
      "vendor/lib/a.c": "",
      ".minimal-agent/sessions/s": "",
    });
    folder.sh("ln -s . loop");
    const { call } = toolbox(folder.dir);
    expect((await call("list_files")).output).toBe(".gitignore\nloop");
    expect((await toolbox(folder.dir).call("list_files", { path: "vendor" })).output).toBe(
      "vendor/lib/\nvendor/lib/a.c",
    );
  });

  test("a long listing keeps the top level and says that there is more", async () => {
    const deep = Object.fromEntries(Array.from({ length: 600 }, (_, index) => [`a/${index}`, ""]));
    const { output } = await toolbox(plainFolder({ ...deep, "z.txt": "" }).dir).call("list_files");
    expect(output).toContain("z.txt\n\n[There is more");
    expect(output.split("\n")).toHaveLength(502);
  });

  test.each([
    [{ glob: "*.{c,h}" }, "src/a.c\nsrc/deep/b.h"],
    [{ glob: "src/**/*.h" }, "src/deep/b.h"],
    [{ glob: "deep/*.h", path: "src" }, "src/deep/b.h"],
  ])("filters by %j", async (input, expected) => {
    const { call } = toolbox(plainFolder({ "src/a.c": "", "src/deep/b.h": "", "c.md": "" }).dir);
    expect((await call("list_files", input)).output).toBe(expected);
  });
});

describe("search", () => {
  test("finds lines in text files that git does not ignore", async () => {
    const repo = tmpRepo({ ".gitignore": "dist\n", "src/a.ts": "one\r\nneedle\r\n", "dist/a.js": "needle" });
    repo.write({ "blob.bin": "\0needle", "wide.txt": Buffer.from("\ufeffNeedle", "utf16le") });
    repo.sh("mkfifo pipe");
    const { output } = await toolbox(repo.dir).call("search", { pattern: "^ne+dle$", ignore_case: true });
    expect(output).toBe("wide.txt:1:Needle\nsrc/a.ts:2:needle");
  });

  test("takes plain text, and explains a bad expression", async () => {
    const { call } = toolbox(plainFolder({ "a.ts": "call(x" }).dir);
    expect((await call("search", { pattern: "call(", literal: true, path: "a.ts" })).output).toBe(
      "a.ts:1:call(x",
    );
    expect(await call("search", { pattern: "call(" })).toMatchObject({
      status: "error",
      output: expect.stringContaining("Invalid regular expression"),
    });
  });

  test("bounds its output, and shows the match in a long line", async () => {
    const { call } = toolbox(
      plainFolder({ "a.js": `${"x".repeat(5000)}needle${"y".repeat(5000)}\n`.repeat(150) }).dir,
    );
    const { output } = await call("search", { pattern: "needle" });
    expect(output).toContain("a.js:100:…x");
    expect(output).toMatch(/needley+…\n\[There are more matches/);
    expect(output.length).toBeLessThan(30_000);
  });

  test("an expression that backtracks for ever is stopped", async () => {
    const { call } = toolbox(plainFolder({ "a.txt": `${"a".repeat(100)}!` }).dir);
    const pattern = "^(a+)+$";
    expect((await call("search", { pattern }, AbortSignal.timeout(300))).summary).toBe("interrupted");
    // The deadline comes early, which spares a core ten seconds of backtracking.
    const early = AbortSignal.timeout(300);
    const deadline = vi.spyOn(AbortSignal, "timeout").mockReturnValueOnce(early);
    onTestFinished(() => deadline.mockRestore());
    expect(await call("search", { pattern })).toMatchObject({
      status: "error",
      output: expect.stringContaining("stopped after 10 s"),
    });
    expect(deadline).toHaveBeenCalledExactlyOnceWith(10_000);
  });
});
