import {
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { tmpRepo, tmpWorkspace, waitFor, writeFiles } from "@handrail/testkit";
import { expect, test } from "vitest";
import { writeFileAtomic } from "../src/index.js";
import { kill, startScript } from "./script.js";

test("a new file gets the given mode, and a replaced one keeps its own", async () => {
  const dir = join(tmpWorkspace(), "new");
  const file = join(dir, "n".repeat(255));
  await writeFileAtomic(file, "one", { mode: 0o600 });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  chmodSync(file, 0o767);
  await writeFileAtomic(file, Uint8Array.of(0xff), { mode: 0o600, sync: false });
  expect([...readFileSync(file)]).toEqual([0xff]);
  expect(statSync(file).mode & 0o777).toBe(0o767);
  expect(readdirSync(dir)).toHaveLength(1);
});

test("it writes through links, also dangling ones in a linked folder", async () => {
  const dir = tmpWorkspace();
  mkdirSync(join(dir, "deep/real"), { recursive: true });
  symlinkSync("deep/real", join(dir, "alias"));
  symlinkSync("../target", join(dir, "deep/real/link"));
  for (const text of ["created", "replaced"]) {
    await writeFileAtomic(join(dir, "alias/link"), text);
    expect(readFileSync(join(dir, "deep/target"), "utf8")).toBe(text);
  }
  expect(readlinkSync(join(dir, "deep/real/link"))).toBe("../target");
});

test("a folder and a loop of links are refused", async () => {
  const dir = tmpWorkspace();
  symlinkSync("loop", join(dir, "loop"));
  await expect(writeFileAtomic(dir, "")).rejects.toMatchObject({ code: "EISDIR" });
  await expect(writeFileAtomic(join(dir, "loop"), "")).rejects.toMatchObject({ code: "ELOOP" });
});

test("of writers that must not overwrite, one wins", async () => {
  const dir = tmpWorkspace();
  const file = join(dir, "file");
  const write = (text: string): Promise<string> =>
    writeFileAtomic(file, text, { overwrite: false }).then(
      () => text,
      (error) => error.code,
    );
  const results = await Promise.all([..."abcdefgh"].map(write));
  expect(results.filter((result) => result !== "EEXIST")).toEqual([readFileSync(file, "utf8")]);
  expect(readdirSync(dir)).toEqual(["file"]);
});

test("a write that does not fit leaves the old file and nothing else", async () => {
  const dir = tmpWorkspace();
  writeFiles(dir, { file: "old" });
  const code = `await durable.writeFileAtomic("file", "x".repeat(99999)).catch((error) => console.log(error.code));`;
  expect((await startScript(code, dir, "ulimit -f 8").finished).stdout).toBe("EFBIG\n");
  expect(readFileSync(join(dir, "file"), "utf8")).toBe("old");
  expect(readdirSync(dir)).toEqual(["file"]);
});

test("a writer killed with its temp file open litters no checkout, and the next write clears up", async () => {
  const repo = tmpRepo({ file: "old" });
  // Each turn of the event loop looks for the temp file, and blocks for good on seeing it.
  const code = `durable.writeFileAtomic("file", "new");
    (function look() {
      if (!fs.existsSync(".handrail-tmp/.git") || !fs.readdirSync(".handrail-tmp/.git").length) return setImmediate(look);
      fs.writeSync(1, "writing");
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    })();`;
  const writer = startScript(code, repo.dir);
  await waitFor("the temp file", () => writer.output.stdout);
  await kill(writer);
  repo.git("add", "-A");
  expect(repo.exists(".handrail-tmp")).toBe(true);
  expect([repo.status(), repo.git("status", "--short")]).toEqual([[], ""]);
  await writeFileAtomic(repo.path("file"), "next");
  expect(repo.read("file")).toBe("next");
  expect(repo.exists(".handrail-tmp")).toBe(false);
});

test("a file that has the temp folder's name is left alone", async () => {
  const dir = tmpWorkspace();
  writeFiles(dir, { ".handrail-tmp": "theirs" });
  await writeFileAtomic(join(dir, "file"), "ours");
  expect(readdirSync(dir).map((name) => readFileSync(join(dir, name), "utf8"))).toEqual(["theirs", "ours"]);
});
