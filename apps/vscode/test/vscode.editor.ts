import { tmpRepo, waitFor } from "@handrail/testkit";
import { beforeAll, expect, test } from "vitest";
import { agentIn } from "./agent.js";
import { type Editor, startEditor } from "./editor.js";

const LONG = { timeout: 400_000 };

const PRICE = `export function total(items) {
  let sum = 0;
  for (const item of items) {
    sum += item.price;
  }
  return sum;
}
`;
const FIXED = PRICE.replace(
  "sum += item.price;",
  "const quantity = item.quantity ?? 1;\n    sum += item.price * quantity;",
);

/** Stands for an agent that lives in the editor: it edits and saves through the editor's API. */
const EDITORS_AGENT = {
  "test.agent-1.0.0/package.json": JSON.stringify({
    name: "agent",
    publisher: "test",
    version: "1.0.0",
    engines: { vscode: "^1.93.0" },
    main: "main.js",
    contributes: { commands: [{ command: "agent.edit", title: "Agent: Edit" }] },
  }),
  "test.agent-1.0.0/main.js": `
    const { commands, Position, window } = require("vscode");
    exports.activate = () => commands.registerCommand("agent.edit", async () => {
      await window.activeTextEditor.edit((edit) => edit.insert(new Position(0, 0), "by the editor's agent\\n"));
      await window.activeTextEditor.document.save();
    });`,
};

let editor: Editor;
beforeAll(async () => {
  editor = await startEditor(EDITORS_AGENT);
}, 600_000);

const shown = (text: string) => editor.page.getByText(text).first().waitFor();

async function typeAndSave(text: string): Promise<void> {
  const { page } = editor;
  await page.locator(".monaco-editor .view-line").first().click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type(`${text}\n`);
  await page.locator(".tab.dirty").waitFor();
  await page.keyboard.press("Control+s");
  await page.locator(".tab.dirty").waitFor({ state: "detached" });
}

/** The numbers of the lines that have one of our marks in the gutter. */
function markedLines(): Promise<number[]> {
  return editor.page.$$eval(".glyph-margin-widgets > *", (marks) =>
    marks
      .filter((mark) => getComputedStyle(mark).backgroundImage.includes("agent.svg"))
      .map((mark) => Math.round((mark as HTMLElement).offsetTop / mark.clientHeight) + 1)
      .sort((a, b) => a - b),
  );
}

test("a line that is typed and saved during the agent's script stays the person's", LONG, async () => {
  const repo = tmpRepo({ "price.js": PRICE });
  const agent = agentIn(repo);
  await agent.turn("Count the quantity in the total", { "price.js": FIXED });
  await editor.open(repo.dir, "price.js");
  await shown("2 agent lines");

  const end = await agent.startScript();
  repo.write({ "price.js": `// Generated prices.\n${FIXED}` });
  await shown("Generated");
  await typeAndSave("// Discounts go here next.");
  await waitFor("the report of the save", async () => (await agent.owners("price.js"))[10] === "person");
  await end();

  expect(await agent.owners("price.js")).toEqual({ 1: "agent", 5: "agent", 6: "agent", 10: "person" });
  await agent.guard.assign({ paths: ["price.js"] }, "agent", { doubtfulOnly: true });
  await expect.poll(markedLines, LONG).toEqual([1, 5, 6]);
  await editor.page.locator(".view-line", { hasText: "item.price" }).getByText(";").hover();
  await editor.page.locator(".monaco-hover:visible", { hasText: /turn 1.*Count.the.quantity/s }).waitFor();
  if (process.env.SCREENSHOT) await editor.page.screenshot({ path: process.env.SCREENSHOT });

  await editor.page.getByText("Commit turn").click();
  await shown("Commit the agent's lines in price.js");
  await editor.page.keyboard.type("Count the quantity\n");
  await shown("Committed");
  expect(repo.git("show", "HEAD:price.js")).toBe(`// Generated prices.\n${FIXED}`);
  expect(repo.read("price.js")).toContain("Discounts");
  await expect.poll(markedLines, LONG).toEqual([]);
});

test("the palette shows the diff, undoes an earlier turn and disowns a file", LONG, async () => {
  const repo = tmpRepo({ "a.txt": "one\n" });
  const agent = agentIn(repo);
  await agent.turn("Make b", { "b.txt": "made\n" });
  await agent.turn("Extend a", { "a.txt": "one\ntwo\n" });
  await editor.open(repo.dir, "a.txt");
  await shown("1 agent line");

  await editor.command("Handrail: Undo a Turn");
  await editor.page.locator(".quick-input-list").getByText("Make b").click();
  await shown("Undid turn 1");
  expect(repo.status()).toEqual([" M a.txt"]);

  await editor.command("Handrail: Show the Agent's Changes");
  await shown("+two");
  await editor.command("View: Close Editor");
  await editor.command("Handrail: Disown");
  await shown("0 agent lines");
  expect(await agent.owners("a.txt")).toEqual({ 2: "person" });
});

test("an edit that the editor's own agent saves between its hooks stays the agent's", LONG, async () => {
  const repo = tmpRepo({ "a.txt": "one\n" });
  const agent = agentIn(repo);
  await agent.turn("Begin", { "b.txt": "made\n" });
  await editor.open(repo.dir, "a.txt");
  await shown("0 agent lines");

  const step = await agent.guard.begin({ paths: ["a.txt"] });
  await editor.command("Agent: Edit");
  await waitFor("the report of the save", async () => (await agent.owners("a.txt"))[1] === "person");
  await agent.guard.end(step);

  await shown("1 agent line");
  expect(await agent.owners("a.txt")).toEqual({ 1: "agent" });
});

test("in a checkout where no agent is recorded, nothing is written", LONG, async () => {
  const repo = tmpRepo({ "a.txt": "one\n" });
  const gitFiles = (): string =>
    repo.sh("find .git -type f -exec cksum {} + | sort; find .git -type d | sort");
  const before = gitFiles();
  await editor.open(repo.dir, "a.txt");
  await editor.command("Handrail: Show the Agent's Changes");
  await shown("Handrail records no agent here");

  await typeAndSave("mine");
  await editor.command("Handrail: Disown");
  await shown("Handrail records no agent here");

  expect([repo.read("a.txt"), gitFiles()]).toEqual(["one\nmine\n", before]);
});
