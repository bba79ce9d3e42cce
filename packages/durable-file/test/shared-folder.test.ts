import { chmodSync, chownSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tmpWorkspace } from "@handrail/testkit";
import { describe, expect, test } from "vitest";
import { startScript } from "./script.js";

const [OWNER, MEMBER, GROUP] = [1234, 1235, 4321];
// The other user may not be allowed through the folders above ours, which this path leaves out.
const HERE = "/proc/self/cwd";
const AS_MEMBER = `process.setgroups([${GROUP}]); process.setgid(${MEMBER}); process.setuid(${MEMBER});`;

function sharedFile(name: string): { dir: string; path: string } {
  const dir = tmpWorkspace();
  const path = join(dir, name);
  writeFileSync(path, "");
  chownSync(path, OWNER, GROUP);
  chmodSync(path, 0o664);
  return { dir, path };
}

// Only root can make files of several users.
describe.runIf(process.getuid?.() === 0 && process.platform === "linux")(
  "in a folder that users share",
  () => {
    test("a write by a member of a file's group keeps that group", async () => {
      const { dir, path } = sharedFile("file");
      chmodSync(dir, 0o777);
      const writer = startScript(`${AS_MEMBER} await durable.writeFileAtomic("${HERE}/file", "new");`, dir);
      expect(await writer.finished).toMatchObject({ exitCode: 0, stderr: "" });
      expect([readFileSync(path, "utf8"), statSync(path).gid]).toEqual(["new", GROUP]);
    });

    test("another user's stale lock file that cannot be removed ends the wait", async () => {
      const { dir, path } = sharedFile("file.lock");
      chmodSync(dir, 0o1777);
      utimesSync(path, 1, 1);
      const code = `${AS_MEMBER} await durable.acquireLock("${HERE}/file").catch((error) => console.log(error.code));`;
      expect(await startScript(code, dir).finished).toMatchObject({ stdout: "EPERM\n", stderr: "" });
    });
  },
);
