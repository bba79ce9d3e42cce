import { beforeAll, expect, test } from "vitest";
import { agentIn, dirtyRepo } from "./agent.js";

const repo = dirtyRepo();
const agent = agentIn(repo.dir);
beforeAll(() => agent.sh("echo agent > new.txt; echo agent >> src/app.js"));

test.each([
  ["git add -A && git commit -m x", "commit drafts/a.md mine.txt notes.txt"],
  ["git commit -am x", "commit mine.txt"],
  ["git add -u; git commit -m x", "commit mine.txt"],
  ["git commit -m x mine.txt", "commit mine.txt"],
  ["git add '*.txt' && git commit -m x", "commit mine.txt notes.txt"],
  ["cd src && git add .. && git commit -m x", "commit drafts/a.md mine.txt notes.txt"],
  ["git add $(pick) && git commit -m x", "commit drafts/a.md mine.txt notes.txt"],
  ['cd "$(pick)" && git commit -am x', "commit mine.txt"],
  ["git add -f .env && git commit -m x", "commit .env"],
  ["cp notes.txt src/ && git add src && git commit -m x", "commit src/notes.txt"],
  ["git mv mine.txt b.txt && git add b.txt && git commit -m x", "commit b.txt"],
  ["git mv mine.txt src && git commit -m x src", "commit src/mine.txt"],
  ["git mv mine.txt b.txt && git commit -m x", "allowed"],
  ["git cherry-pick -m1 stash@{0}", "commit stashed.txt"],
  ["git stash pop && git commit -m x stashed.txt", "commit stashed.txt"],
  ["git diff | git apply --cached && git commit -m x", "commit mine.txt"],
  ["npm run ship", "commit mine.txt"],
  ["git -c alias.ci=commit ci -am x", "commit mine.txt"],
  ["git commit --amend --no-edit", "commit"],
  ["git add new.txt && git commit -m x", "allowed"],
  ["cd src && git add . && git commit -m x", "allowed"],
  ["git commit -m x src/app.js", "allowed"],
  ["git add -A -- . ':!mine.txt' ':!notes.txt' ':!drafts' && git commit -m x", "allowed"],
  ["git add new.txt && git commit -m x && git commit --amend -m y", "allowed"],
  ["git commit --dry-run -a; git add -A", "allowed"],
  ["git init -q tmp && cd tmp && touch a && git add -A && git commit -m x", "allowed"],
  ["handrail commit --everything -m 'git commit -a'", "allowed"],
])("a commit: %s", async (command, verdict) => {
  expect(await agent.verdict(command)).toBe(verdict);
});

test.each([
  ["git reset --hard", "discard mine.txt"],
  ["git checkout -- .", "discard mine.txt"],
  ["git checkout .", "discard mine.txt"],
  ["cd src && git checkout ..", "discard mine.txt"],
  ['cd "$(pick)" && git checkout other', "allowed"],
  ['cd "$(ls -t)" && git checkout .', "discard mine.txt"],
  ['git --work-tree="$(mktemp -d)" checkout other -- .', "allowed"],
  ["git checkout mine.txt", "discard mine.txt"],
  ["git checkout HEAD '*.txt'", "discard mine.txt"],
  ["git restore :/", "discard mine.txt"],
  ["git rm -f mine.txt", "discard mine.txt"],
  ["git diff | git apply -R", "discard mine.txt"],
  ["git switch -f other", "discard mine.txt notes.txt"],
  ["git checkout other -- notes.txt", "discard notes.txt"],
  ["git clean -f", "discard notes.txt"],
  ["git clean -fd", "discard drafts/a.md notes.txt"],
  ["git clean -fd -e notes.txt", "discard drafts/a.md"],
  ["git reset --hard && git clean -fd", "discard drafts/a.md mine.txt notes.txt"],
  ["git stash && git reset --hard && git stash pop", "allowed"],
  ["grep -q x $(ls -t) && git stash; git reset --hard", "discard mine.txt"],
  ["git checkout -- src/app.js", "allowed"],
  ["cd src && git restore . && git clean -fd", "allowed"],
  ["git clean -f new.txt; git clean -nd", "allowed"],
  ["git checkout other; git switch -c topic; git checkout -b b other; git pull", "allowed"],
  ["git reset; git restore --staged .", "allowed"],
])("a discard: %s", async (command, verdict) => {
  expect(await agent.verdict(command)).toBe(verdict);
});

test.each([
  ["rm -rf .git", "irreversible .git"],
  ["mv .git /tmp/x", "irreversible .git"],
  ["rm -r .git/objects", "irreversible .git/objects"],
  ["rm -rf ./* .[!.]*", "irreversible .git"],
  ["shopt -s dotglob; rm -rf *", "irreversible .git"],
  ["ls -A | xargs rm -rf", "irreversible .git"],
  ["rm -rf $(ls -1A)", "irreversible .git"],
  ["trash .git", "irreversible .git"],
  ["rsync -a --delete build/ .", "irreversible .git"],
  ["rsync -a --delete --exclude .git/ build/ .; rsync -a --delete src/ build; rsync -a build/ .", "allowed"],
  ["find . -name .git -exec rm -rf {} +", "irreversible .git"],
  ["find . -type f -delete", `irreversible ${repo.dir}`],
  [`cd / && rm -rf ${repo.dir}`, `irreversible ${repo.dir}`],
  ["git clean -fdx", "irreversible .env"],
  ["git reset --hard; git clean -fX", "irreversible .env"],
  ["git stash clear", "irreversible"],
  ["git stash drop", "irreversible"],
  ["git stash -u && git stash drop", "irreversible"],
  ["git stash push clean.txt; git stash drop", "irreversible"],
  ["git update-ref -d refs/stash", "irreversible"],
  ["git stash push src && git stash drop", "allowed"],
  ["git stash pop; git stash drop stash@{3}", "allowed"],
  ["git clean -fdx src", "allowed"],
  ["rm -f .git/index.lock .git/hooks/pre-commit; rm -rf src; find . -name '*.js' -delete", "allowed"],
])("what undo cannot bring back: %s", async (command, verdict) => {
  expect(await agent.verdict(command)).toBe(verdict);
});

test.each([
  ["npm test && git commit -m x src/app.js", "commit"],
  ["pytest; git add new.txt && git commit -m x", "commit"],
  ["sleep 5; cd src && git add . && git commit -m x", "commit"],
  ["sh missing.sh && git add new.txt && git commit -m x", "commit"],
  ["npm test && git commit -am x", "commit mine.txt"],
  ["make || git checkout -- src/app.js", "irreversible"],
  ["cargo test || git reset --hard", "irreversible"],
  ["npx tsc; git clean -fd src", "irreversible"],
  ["git add new.txt && npm test && git commit -m x", "allowed"],
  ["git add new.txt && git commit -m x && npm test", "allowed"],
  ["sed -i s/a/b/ new.txt && cat new.txt | grep b && git add new.txt && git commit -m x", "allowed"],
  ["npm ci && git checkout elsewhere && git add -A", "allowed"],
  ["git stash && npm test; git stash pop", "allowed"],
])("after a wait in which the person may save: %s", async (command, verdict) => {
  expect(await agent.verdict(command)).toBe(verdict);
});

test("nobody saves in a run's worktree", async () => {
  const run = agentIn(repo.dir, { id: agent.tools.id, inRun: true });
  expect(await run.verdict("npm test && git commit -m x src/app.js")).toBe("allowed");
});

test("a refused commit is told both ways on, and nothing runs", async () => {
  const before = repo.head();
  expect(await agent.sh("git commit -am x")).toEqual({
    status: "refused",
    reason: "commit",
    paths: ["mine.txt"],
    message: expect.stringMatching(
      /mine\.txt\. Nothing was run.*`handrail commit -m.*`handrail commit --everything/,
    ),
  });
  expect(repo.head()).toBe(before);
});

test("a guard that only records refuses nothing", async () => {
  const { verdict } = agentIn(repo.dir, { recordOnly: true, protectedRoots: [repo.dir] });
  expect(await verdict("git commit -am x; git reset --hard; rm -rf .git")).toBe("allowed");
});

test.each([
  ["git mv clean.txt b.txt", /Use plain `mv`.*--allow-self-update/],
  ["git checkout -- src/app.js", /use \/undo.*--allow-self-update/],
  ["git switch other", /git worktree add/],
])("a protected checkout is stricter, and its refusal says what works: %s", async (command, advice) => {
  const protectedRoots = [{ path: repo.dir, setting: "--allow-self-update" }];
  const { tools } = agentIn(repo.dir, { protectedRoots, advice: { undo: "/undo" } });
  expect(await tools.check({ command })).toMatchObject({
    reason: "protected",
    message: expect.stringMatching(advice),
  });
});
