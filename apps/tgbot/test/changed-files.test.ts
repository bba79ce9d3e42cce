import { waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { FRIEND, runApproved, setScene } from "./harness.js";

test("Diff shows the agent's change and Commit commits it alone, once", async () => {
  const { telegram, repo, chat, start, settled } = await setScene();
  repo.write({ "notes.txt": "mine\n" });
  await start();
  chat.say("write: new.txt <hello>");
  const summary = await chat.expect("Changed 1 file:\n\nnew.txt");
  await chat.press(summary, "Diff");
  expect((await chat.expect("+<hello>")).text).not.toContain("mine");

  await Promise.all([chat.press(summary, "Commit"), chat.press(summary, "Commit")]);
  await settled();
  expect(repo.git("log", "--format=", "--name-only")).toBe("new.txt\nnotes.txt\n");
  expect(repo.status()).toEqual([" M notes.txt"]);
  expect(telegram.violations).toEqual([]);
});

test("Undo takes back its own turn, and never another", async () => {
  const { repo, chat, start, settled } = await setScene();
  await start();
  chat.say("write: a.txt a");
  chat.say("write: b.txt b");
  const [older, latest] = [await chat.expect("Changed"), await chat.expect("Changed", 2)];
  expect(await chat.press(older, "Undo")).toContain("no longer the latest");
  await Promise.all([chat.press(latest, "Undo"), chat.press(latest, "Undo")]);
  await settled();
  expect(await chat.press(latest, "Undo")).toContain("no longer the latest");
  expect(repo.status()).toEqual(["?? a.txt"]);
});

test("a long diff comes as a file, into its topic", async () => {
  const { telegram, start } = await setScene();
  await start();
  const topic = telegram.chat({ user: FRIEND, id: -100, topic: 5 });
  topic.say(`write: long.txt ${"line😀 ".repeat(600)}last`);
  telegram.fail("sendDocument", "bad-gateway");
  await topic.press(await topic.expect("Changed"), "Diff");
  const file = await waitFor("the file", () => topic.messages.find(({ document }) => document)?.document);
  expect(file.name).toBe("changes.diff");
  expect(file.content).toContain(`${"+line😀\n".repeat(600)}+last`);
});

test("two chats never claim each other's edits", async () => {
  const { telegram, model, repo, chat, start } = await setScene();
  await start();
  const other = telegram.chat({ user: FRIEND });
  await runApproved(chat, "touch mine.txt; until [ -e .git/go ]; do sleep 0.05; done");
  await waitFor("the first step", () => repo.exists("mine.txt"));
  other.say("write: theirs.txt x");
  await other.expect("▸ write_file");
  expect([model.requests.length, repo.exists("theirs.txt")]).toEqual([2, false]);
  repo.write({ ".git/go": "" });
  expect((await chat.expect("Changed")).text).toBe("Changed 1 file:\n\nmine.txt");
  expect((await other.expect("Changed")).text).toBe("Changed 1 file:\n\ntheirs.txt");
});

test("--protect keeps git from rewriting a checkout", async () => {
  const { repo, chat, start } = await setScene();
  repo.write({ "notes.txt": "mine\n" });
  await start({}, ["--protect", repo.dir]);
  chat.say("run: git reset --hard");
  await chat.expect(/Result:.*git worktree add/s);
  expect(repo.read("notes.txt")).toBe("mine\n");
});
