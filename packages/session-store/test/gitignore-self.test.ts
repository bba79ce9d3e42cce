import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { type Repo, tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { newStore, startScript } from "./setting.js";

test("a store that hides itself leaves the repository clean, and a leased session survives a git clean", async () => {
  const repo = tmpRepo({ ".gitignore": "mine\n" });
  const { store, warnings } = newStore(repo.path("state"), "self");
  const lease = await store.open("a");
  await lease.append([1]);
  expect([repo.read("state/.gitignore"), repo.status(), warnings]).toEqual(["*\n", [], []]);
  repo.git("clean", "-fdxq");
  await lease.append([2]);
  await expect(
    startScript(
      store.rootDir,
      `await new api.FileSnapshotStore(store.rootDir, { autoGitignore: false }).open("a");`,
    ).finished,
  ).resolves.toMatchObject({
    stderr: expect.stringContaining("SESSION_BUSY"),
  });
  await lease.close();
  expect(repo.status()).toEqual([]);
  expect((await store.load("a"))?.messages).toEqual([1, 2]);
  expect(warnings).toEqual([expect.stringContaining("was deleted")]);
});

test("earlier sessions, and state that hides itself, do not stop it", async () => {
  const repo = tmpRepo();
  await newStore(repo.path("state"), false).store.append("a", [1]);
  repo.write({ "state/runs/.gitignore": "*\n", "state/runs/journal": "" });
  const stores = [1, 2, 3].map(() => newStore(repo.path("state"), "self"));
  await Promise.all(stores.map(({ store }) => store.append("b", [1])));
  expect([repo.read("state/.gitignore"), repo.status()]).toEqual(["*\n", []]);
  expect(stores.flatMap(({ warnings }) => warnings)).toEqual([]);
});

test.each([
  ["the worktree itself", ".", "notes.txt"],
  ["a folder of the user's", "docs", "docs/notes.txt"],
  ["a folder with a .gitignore", "docs", "docs/.gitignore"],
])("in %s only the sessions are hidden", async (_name, root, file) => {
  const repo = tmpRepo();
  repo.write({ [file]: "mine\n" });
  const { store, warnings } = newStore(repo.path(root), "self");
  await store.append("a", [1]);
  expect([repo.status(), repo.read(file)]).toEqual([[`?? ${file}`], "mine\n"]);
  expect(warnings).toEqual([expect.stringContaining(`only ${store.sessionsDir}`)]);
});

test("the folder that the user works in is not hidden, even while it is empty", async () => {
  const repo = tmpRepo();
  mkdirSync(repo.path("app"));
  const code = `await new api.FileSnapshotStore(".", { autoGitignore: "self" }).append("a", [1]);`;
  await startScript(".", code, `cd '${repo.path("app")}'`).finished;
  repo.write({ "app/main.js": "" });
  expect([repo.exists("app/sessions/a.jsonl"), repo.status()]).toEqual([true, ["?? app/main.js"]]);
});

test.each(["talk.md", "data.jsonl"])(
  "a sessions folder that holds the user's %s stays visible",
  async (name) => {
    const repo = tmpRepo();
    repo.write({ [`event/sessions/${name}`]: '{"mine":true}\n' });
    const { store, warnings } = newStore(repo.path("event"), "self");
    await store.append("a", [1]);
    expect(repo.status()).toContain(`?? event/sessions/${name}`);
    expect(warnings).toEqual([expect.stringContaining("Could not hide")]);
  },
);

test.each<[string, string, (repo: Repo) => void]>([
  ["symbolic link", "state", (repo) => symlinkSync("shared", repo.path(".gitignore"))],
  ["not a regular file", "state", (repo) => mkdirSync(repo.path(".gitignore"))],
  ["UTF-16", "state", (repo) => repo.write({ ".gitignore": Buffer.from("\uFEFFold\r\n", "utf16le") })],
  ["line break", "two\nlines", () => {}],
])("it is the fallback for: %s", async (reason, root, arrange) => {
  const repo = tmpRepo();
  arrange(repo);
  repo.commit("Arrange", { shared: "state\n" });
  const { store, warnings } = newStore(repo.path(root));
  await store.append("a", [1]);
  await store.append("b", [1]);
  expect(repo.status()).toEqual([]);
  expect(warnings).toEqual([expect.stringContaining(reason)]);
});

test("it is the fallback for a read-only .gitignore", async () => {
  const repo = tmpRepo({ ".gitignore": "mine\n" });
  chmodSync(repo.path(".gitignore"), 0o444);
  const { store, warnings } = newStore(repo.path("state"));
  await store.append("a", [1]);
  expect(repo.status()).toEqual([]);
  expect(warnings).toEqual([expect.stringContaining("read-only")]);
});

test.each([".runs-folder", "desktop.ini"])("%s among the sessions does not stop it", async (name) => {
  const repo = tmpRepo();
  await newStore(repo.path("state"), false).store.append("a", [1]);
  repo.write({ [`state/sessions/${name}`]: "x" });
  const { store, warnings } = newStore(repo.path("state"), "self");
  await store.append("a", [2]);
  expect([repo.status(), warnings]).toEqual([[], []]);
});
