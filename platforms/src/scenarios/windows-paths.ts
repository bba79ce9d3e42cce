import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { checkCommand, findSourceCheckout, wouldCommit } from "@handrail/checkout-guard";
import { writeFiles } from "@handrail/testkit";
import { folder, type Scenarios } from "./scene.js";

/** checkout-guard needs only the look of a repository. */
function lookalike(): string {
  const dir = folder();
  const names = [".git/HEAD", ".git/objects/x", ".git/refs/x", "src/a", "package.json"];
  writeFiles(
    dir,
    Object.fromEntries(names.map((name) => [name, name.endsWith("json") ? "{}" : "ref: refs/heads/main\n"])),
  );
  return dir;
}

const slashed = (path: string): string => path.replaceAll("\\", "/");
const inGitBash = (path: string): string => `/${path.charAt(0).toLowerCase()}${slashed(path).slice(2)}`;

/** A command and the folder that it runs in, given the protected checkout and another. */
type Case = (root: string, other: string) => [command: string, cwd: string, protectedAs?: string];

const BLOCKED: Record<string, Case> = {
  "at the root": (root) => ["git reset --hard", root],
  "in a subfolder": (root) => ["git reset --hard", join(root, "src")],
  "after cd src": (root) => ["cd src && git checkout -- .", root],
  "after cd C:/root": (root, other) => [`cd "${slashed(root)}" && git reset --hard`, other],
  "after cd C:\\root": (root, other) => [`cd '${root}' && git reset --hard`, other],
  "after cd /c/root": (root, other) => [`cd "${inGitBash(root)}" && git reset --hard`, other],
  "with -C C:/root": (root, other) => [`git -C "${slashed(root)}" clean -fd`, other],
  "with -C /c/root": (root, other) => [`git -C "${inGitBash(root)}" clean -fd`, other],
  "with -C ../root": (root, other) => [`git -C "../${basename(root)}" clean -fd`, other],
  "in a path of another case": (root) => ["git reset --hard", root.toLowerCase()],
  "in a root given with slashes": (root) => ["git reset --hard", root, slashed(root)],
  "as git.exe": (root) => ["git.exe reset --hard", root],
  "inside cmd /c": (root) => ['cmd /c "git reset --hard"', root],
  "inside powershell -Command": (root) => ['powershell -Command "git reset --hard"', root],
  "after PowerShell's &": (root) => ["& git reset --hard", root],
  "after Set-Location": (root, other) => [`Set-Location '${root}'; git reset --hard`, other],
};

const ALLOWED: Record<string, Case> = {
  "that only reads": (root) => ["git status", root],
  "in another repository": (root, other) => [`cd "${slashed(other)}" && git reset --hard`, root],
};

function judged(verdict: "blocked" | "allowed", cases: Record<string, Case>): Scenarios {
  const judge = async (make: Case): Promise<void> => {
    const root = lookalike();
    const [command, cwd, protectedAs = root] = make(root, lookalike());
    const { blocked } = await checkCommand(command, { cwd, protectedRoots: [protectedAs] });
    assert.equal(blocked, verdict === "blocked", command);
  };
  return Object.fromEntries(
    Object.entries(cases).map(([name, make]) => [`a command ${name} is ${verdict}`, () => judge(make)]),
  );
}

/** For Windows: checkout-guard reads its paths and shells. */
export const windowsPaths: Scenarios = {
  ...judged("blocked", BLOCKED),
  ...judged("allowed", ALLOWED),
  async "git commit -am is seen to commit"() {
    const root = lookalike();
    assert.equal(await wouldCommit("git commit -am x", { cwd: root, checkout: root }), true);
  },
  async "the checkout that a program runs from is found"() {
    const root = lookalike();
    assert.equal(await findSourceCheckout(join(root, "src", "a")), root);
  },
};
