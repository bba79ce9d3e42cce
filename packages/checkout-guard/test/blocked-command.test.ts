import { renameSync } from "node:fs";
import { join } from "node:path";
import { cleanEnv, Repo, runProgram, tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { checkCommand } from "../src/index.js";

const repo = tmpRepo({ "a.txt": "a\n" });
const elsewhere = tmpRepo({ "b.txt": "b\n" });

async function messageFor(command: string, cwd = repo.dir, root = repo.dir): Promise<string | undefined> {
  const verdict = await checkCommand(command, { cwd, protectedRoots: [root], env: cleanEnv() });
  if (verdict.blocked) expect(verdict.root).toBe(root);
  return verdict.blocked ? verdict.message : undefined;
}

test("the message names the checkout and the operation", async () => {
  const message = await messageFor("git fetch && git reset --hard");
  expect(message).toContain(`\`git reset\` would rewrite the files of the protected checkout ${repo.dir}`);
});

test("the command that it offers is allowed and works, whatever the checkout is called", async () => {
  const odd = new Repo(join(tmpWorkspace(), "it's a $repo"));
  renameSync(tmpRepo({ "a.txt": "a\n" }).dir, odd.dir);
  vi.stubEnv("TMPDIR", tmpWorkspace());
  onTestFinished(() => void vi.unstubAllEnvs());
  odd.write({ "a.txt": "edited\n" });

  const offer = (await messageFor("git stash", odd.dir, odd.dir))?.split("\n").at(-1);
  const command = `${offer} && git reset --hard && git rm a.txt`;
  expect(await messageFor(command, odd.dir, odd.dir)).toBeUndefined();
  expect(await runProgram("sh", ["-c", command])).toMatchObject({ exitCode: 0 });
  expect(odd.read("a.txt")).toBe("edited\n");
});

test("an unknown target is blocked only where the checkout is plausibly it", async () => {
  const command = 'cd "$(pick-a-folder)" && git reset --hard';
  expect(await messageFor(command)).toContain("could not be worked out");
  expect(await messageFor(command, elsewhere.dir)).toBeUndefined();
  expect(await messageFor(`git -C "$(pick ${repo.dir})" stash`, elsewhere.dir)).toContain(
    "could not be worked out",
  );
  expect(await messageFor(`git -C "${elsewhere.dir}/$(pick)" stash`)).toBeUndefined();
  expect(await messageFor('git "$(pick-a-verb)"')).toContain("could not be worked out");
});

test("an unknown program is judged by its arguments", async () => {
  expect(await messageFor("$(pick) reset --hard")).toContain("git reset");
  expect(await messageFor("$(pick) git pull")).toContain("git pull");
  expect(await messageFor("$(pick) rm -f a.log")).toBeUndefined();
});

test("text that does not parse is blocked only where it may rewrite the checkout", async () => {
  expect(await messageFor("echo 'oops; git checkout main")).toContain("does not parse");
  expect(await messageFor("echo \"$(if then; echo 'git pull')\"")).toContain("does not parse");
  expect(await messageFor(`echo 'oops; git -C ${repo.dir} pull`, elsewhere.dir)).toContain("does not parse");
  expect(await messageFor("echo 'oops; git checkout main", elsewhere.dir)).toBeUndefined();
  expect(await messageFor("git commit -m 'oops")).toBeUndefined();
});

test("control characters in a command do not reach the message", async () => {
  expect(await messageFor("git $'\\e[2J'$(pick)")).toMatch(/^Blocked: `git …\[2J…`/);
});

// These need a network or privileges, so the oracle cannot label them.
test.each([
  ["gh pr checkout 7", true],
  ["gh -R owner/name pr checkout 7", true],
  ["gh co 7", true],
  ["gh repo sync", true],
  ["gh repo sync -s owner/name --branch main", true],
  ["gh pr merge 7 -s -d", true],
  ["hub pr checkout 7", true],
  ["hub checkout main", true],
  ["glab mr checkout 7", true],
  ["sudo -u someone -E git pull", true],
  ["su - someone -c 'git pull'", true],
  ["watch -n 5 git pull", true],
  ["parallel git checkout ::: a.txt", true],
  ["pnpm exec git stash", true],
  ["gh repo sync owner/fork", false],
  ["gh pr checkout --help", false],
  ["gh pr view 7", false],
  ["gh pr create --title checkout --body 'git pull'", false],
  ["gh repo clone owner/name && cd name && gh pr checkout 7", false],
  [`hub -C ${elsewhere.dir} pr checkout 7`, false],
  [`sudo -D ${elsewhere.dir} git pull`, false],
  ["sudo -l git pull", false],
  ["ssh somewhere git pull", false],
])("%s: blocked is %s", async (command, blocked) => {
  expect((await messageFor(command)) !== undefined).toBe(blocked);
});
