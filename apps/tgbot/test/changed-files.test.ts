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

test("the buttons under any turn act on that turn, and /log offers them again", async () => {
  const { repo, chat, start, settled } = await setScene();
  await start();
  for (const name of ["a", "b", "c"]) chat.say(`write: ${name}.txt ${name}`);
  const [first, second] = [await chat.expect("Changed"), await chat.expect("Changed", 2), await settled()];
  await Promise.all([chat.press(second, "Undo"), chat.press(second, "Undo")]);
  await settled();
  await chat.press(second, "Undo");
  await settled();
  await chat.press(first, "Commit");
  await settled();
  expect(repo.status()).toEqual(["?? c.txt"]);

  chat.say("/log");
  const undone = await chat.expect(/^Turn 2 .* undone\n {2}write: b.txt/);
  await settled();
  await chat.press(undone, "Redo");
  await settled();
  chat.say("/status");
  await chat.expect(/b\.txt +agent \(turn 2\)\n.*c\.txt/);
});

test("Undo asks about what changed during a slow script, and offers no Always", async () => {
  const { repo, chat, start, settled } = await setScene();
  repo.write({
    ".git/slow": `const fs = require("fs");
      fs.writeFileSync(".git/began", "");
      setInterval(() => fs.existsSync("saved.txt") && process.exit(), 1100);`,
  });
  await start();
  await runApproved(chat, "node .git/slow");
  await waitFor("the script", () => repo.exists(".git/began"));
  repo.write({ "saved.txt": "mine\n" });
  const summary = await chat.expect("Changed");
  await settled();

  await chat.press(summary, "Undo");
  const question = await chat.expect(/may be yours.*saved\.txt.*node \.git\/slow/s);
  expect(question.buttons.map(({ text }) => text)).toEqual(["Yes", "No"]);
  await chat.press(question, "No");
  await chat.expect("No file was changed");
  expect(repo.read("saved.txt")).toBe("mine\n");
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
