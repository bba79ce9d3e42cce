import { isAlive, Repo, startProgram, tmpRepo, tmpWorkspace, waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { BIN, dirtyRepo, handrail, handrailJson, onTerminal, PERSONS_WORK } from "./handrail.js";
import { payloads } from "./hosts.js";

const EDIT = "sed -i s/three/THREE/ app.txt";
const exec = (script: string) => ["exec", "--", "sh", "-c", script];

test("exec, diff, undo, redo and commit touch only the command's lines", async () => {
  const repo = dirtyRepo();

  expect(await handrail(repo.dir, exec(`${EDIT}; cat; exit 7`), { input: "piped" })).toMatchObject({
    exitCode: 7,
    stdout: "piped",
  });
  const { stdout: patch } = await handrail(repo.dir, ["diff"]);
  expect(patch).toMatch(/^diff --git.* one\n two\n-three\n\+THREE\n$/s);

  await handrail(repo.dir, ["undo", "--yes"]);
  expect(repo.read("app.txt")).toBe("ONE\ntwo\nthree\n");
  expect(await handrailJson(repo.dir, "diff")).toMatchObject({ paths: [] });
  await handrail(repo.dir, ["redo"]);
  expect(await handrail(repo.dir, ["commit", "--yes", "-m", "Shout", "-m", "Why"])).toMatchObject({
    exitCode: 0,
  });

  expect(repo.git("log", "-1", "--format=%B")).toBe("Shout\n\nWhy\n\n");
  expect(repo.git("show", "HEAD:app.txt")).toBe("one\ntwo\nTHREE\n");
  expect(repo.status()).toEqual(PERSONS_WORK);
});

test.each([[["commit", "-m", "x"]], [["undo"]]])("%j shows the files and needs a typed yes", async (args) => {
  const repo = dirtyRepo();
  await handrail(repo.dir, exec("touch made"));
  const answer = async (typed: string) => {
    const { child, output, finished } = onTerminal(repo.dir, args);
    await waitFor("the question", () => /made.*\[y\/N\]/s.test(output.stdout));
    child.stdin.write(typed);
    return (await finished).exitCode;
  };

  expect(await handrail(repo.dir, args, { input: "y\n" })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/made.*--yes/s),
  });
  expect(await answer("\n")).toBe(1);
  expect(await answer("\x04")).toBe(1);
  expect(repo.status()).toContain("?? made");

  expect(await answer("y\n")).toBe(0);
  expect(repo.status()).toEqual(PERSONS_WORK);
});

test("a reader that goes away does not stop a commit", async () => {
  const repo = dirtyRepo();
  await handrail(repo.dir, exec("touch made"));
  const { child, finished } = startProgram(process.execPath, [BIN, "commit", "-y", "-m", "x"], {
    cwd: repo.dir,
  });

  child.stdout.destroy();

  expect((await finished).exitCode).toBe(0);
  expect(repo.status()).toEqual(PERSONS_WORK);
});

test("a conflict names the file, and --exclude or --include settles it from any folder", async () => {
  const repo = dirtyRepo();
  await handrail(repo.dir, exec("sed -i s/ONE/uno/ app.txt; touch made"));
  const commit = (...args: string[]) => handrailJson(repo.path("sub"), "commit", "-y", "-m", "x", ...args);

  expect(await handrail(repo.dir, ["commit", "-y", "-m", "x"])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/app\.txt.*--include/s),
  });
  expect(await commit("--exclude", "../app.txt")).toMatchObject({ status: "committed", paths: ["made"] });
  expect(await commit("--include", "../app.txt")).toMatchObject({ status: "committed", paths: ["app.txt"] });
});

test("the command has the real terminal, and decides for itself what Ctrl-C means", async () => {
  const repo = dirtyRepo();
  const agent = `
    process.on("SIGINT", () => console.log("interrupted"));
    process.stdin.once("data", (line) => { fs.writeFileSync("typed", line); process.exit(3); });
    fs.closeSync(fs.openSync("/dev/tty"));
    console.log(["ready", process.stdin.isTTY, process.stdout.isTTY].join(" "));`;
  const { child, output, finished } = onTerminal(repo.dir, ["exec", "--", process.execPath, "-e", agent]);
  await waitFor("the agent", () => output.stdout.includes("ready true true"));

  child.stdin.write("\x03");
  await waitFor("the interrupt", () => output.stdout.includes("interrupted"));
  child.stdin.write("hello\n");

  expect((await finished).exitCode).toBe(3);
  expect(await handrailJson(repo.dir, "diff")).toMatchObject({ paths: ["typed"] });
});

test("when Ctrl-C ends the command, its changes are still recorded", async () => {
  const repo = dirtyRepo();
  const { child, finished } = onTerminal(repo.dir, exec("touch made; exec sleep 100"));
  await waitFor("the edit", () => repo.exists("made"));

  child.stdin.write("\x03");

  expect((await finished).exitCode).toBe(130);
  expect(await handrailJson(repo.dir, "diff")).toMatchObject({ paths: ["made"], unclaimed: [] });
});

test("SIGTERM ends all that the command started", async () => {
  const repo = dirtyRepo();
  const args = [BIN, ...exec("setsid sleep 100 & echo $! > tmp; mv tmp pid; wait")];
  const { child, finished } = startProgram(process.execPath, args, { cwd: repo.dir });
  await waitFor("the command", () => repo.exists("pid"));

  child.kill("SIGTERM");

  expect((await finished).exitCode).toBe(143);
  expect(isAlive(Number(repo.read("pid")))).toBe(false);
});

test("after exec itself is killed, what was destroyed is shown and comes back by name", async () => {
  const repo = dirtyRepo();
  const args = [BIN, ...exec("rm app.txt notes.txt; exec sleep 100")];
  const { child, finished } = startProgram(process.execPath, args, { cwd: repo.dir });
  await waitFor("the removal", () => !repo.exists("notes.txt"));

  child.kill("SIGKILL");
  await finished;

  expect(await handrailJson(repo.dir, "diff")).toMatchObject({ paths: [], unclaimed: ["app.txt"] });
  await handrail(repo.dir, ["undo", "--yes", "--include", "."]);
  expect([repo.read("app.txt"), repo.read("notes.txt")]).toEqual(["ONE\ntwo\nthree\n", "mine\n"]);
});

test("a wrapped agent that also has our hooks does not wait for itself, and its edit can be committed", async () => {
  const repo = dirtyRepo();
  const { before, after } = payloads("claude", repo.dir).shell("touch made");
  const hook = (event: object) =>
    `echo '${JSON.stringify(event)}' | "${process.execPath}" "${BIN}" hook claude`;

  await handrail(repo.dir, exec(`${hook(before)} && touch made && ${hook(after)}`));

  expect(await handrailJson(repo.dir, "commit", "-y", "-m", "x")).toMatchObject({ paths: ["made"] });
});

test("a missing command, a timeout and a plain folder give a shell's exit codes and say why", async () => {
  const { dir } = dirtyRepo();
  const saying = (exitCode: number, text: string) => ({ exitCode, stderr: expect.stringContaining(text) });

  expect(await handrail(dir, ["exec", "--", "no-such-agent"])).toMatchObject(saying(127, "not found"));
  expect(await handrail(dir, ["exec", "--timeout", "50ms", "sleep", "100"])).toMatchObject(
    saying(124, "--timeout"),
  );
  expect(await handrail(tmpWorkspace(), exec("exit 4"))).toMatchObject(saying(4, "not recorded"));
});

test("in a version-controlled home, only the folder that the agent starts in is recorded", async () => {
  const home = tmpRepo({ "project/a": "" });
  const project = new Repo(home.path("project"));

  await handrail(project.dir, exec("touch b ../.history"), { env: { HOME: home.dir } });

  expect(await handrailJson(project.dir, "diff")).toMatchObject({ workspace: project.dir, paths: ["b"] });
});

test("an agent's escape codes reach a terminal as text", async () => {
  const repo = dirtyRepo();
  await handrail(repo.dir, exec(String.raw`printf '\033[2Jgone\n' > "$(printf 'a\033[2J')"`));

  for (const args of [["diff"], ["undo", "--yes"]]) {
    const { stdout } = await onTerminal(repo.dir, args).finished;
    expect(stdout).toContain("\\u{1b}[2J");
    // Our own colours are the only escape codes.
    expect(
      stdout
        .split("\x1b")
        .slice(1)
        .filter((code) => !/^\[\d+m/.test(code)),
    ).toEqual([]);
  }
});
