import { createHash } from "node:crypto";
import { runProgram, tmpWorkspace, writeFiles } from "@handrail/testkit";
import { expect, test } from "vitest";
import released from "./fixtures/released-hooks.json" with { type: "json" };
import { BIN, dirtyRepo, handrail, handrailJson } from "./handrail.js";
import { HOSTS, payloads } from "./hosts.js";

/** A checkout with the settings, and the state, that the first release's `install` wrote. */
function installedByRelease({ file, installed, kept }: (typeof released)[number]) {
  const [repo, state] = [dirtyRepo(), tmpWorkspace()];
  const text = installed
    .replaceAll("{node}", process.execPath)
    .replaceAll("{handrail}", BIN)
    .replaceAll("{project}", repo.dir);
  repo.write({ [file]: text });
  const name = createHash("sha256").update(repo.path(file)).digest("hex");
  if (kept !== null) writeFiles(state, { [`handrail/cli/installs/${name}.json`]: kept });
  const command = JSON.parse(/"command": ?("[^"]*")/.exec(text)?.[1] ?? "") as string;
  return { repo, command, env: { XDG_STATE_HOME: state } };
}

test.each(released)("$host $args: a released hook records, and blocks only with --protect", async (each) => {
  const { repo, command } = installedByRelease(each);
  const { shell, edit } = payloads(HOSTS.find((host) => host === each.host) ?? "claude", repo.dir);
  const send = (event: object) => runProgram("sh", ["-c", command], { input: JSON.stringify(event) });

  await send(edit(repo.path("new.txt")).before);
  repo.write({ "new.txt": "the agent's\n" });
  await send(edit(repo.path("new.txt")).after);
  const { stdout } = await send(shell("git reset --hard", "call-2").before);

  expect(stdout.includes('"deny"')).toBe(each.answer.protect.length > 0);
  expect(await handrailJson(repo.dir, "diff")).toMatchObject({ paths: ["new.txt"] });
});

test.each(released)("$host $args: uninstall gives back what was there before the release's", async (each) => {
  const { repo, env } = installedByRelease(each);

  expect(await handrail(repo.dir, ["uninstall", each.host], { env })).toMatchObject({ exitCode: 0 });

  expect(repo.exists(each.file) ? repo.read(each.file) : null).toBe(each.before);
});
