import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Session } from "../session.js";
import { PERSONS_LINE, priceTest, TEST_COMMAND } from "./project.js";

/** What a scene plays on. */
export interface Stage {
  dir: string;
  session: Session;
  signal: AbortSignal;
  /** Types a prompt or a command, as the person would. */
  say(line: string): Promise<boolean>;
  /** Saves a file as the person would, while the agent's next run of the tests is under way. */
  saveDuringTests(name: string, text: string): void;
  /** Runs git, shows the command and its output, and returns the output. */
  git(...args: string[]): Promise<string>;
  repair(gate: string): Promise<boolean>;
}

interface Scene {
  title: string;
  /** What the scene is to show. It is printed only if `play` finds it true. */
  claim: string;
  play(stage: Stage): Promise<boolean>;
}

const FIRST_PROMPT = "Fix the failing test and commit it";
const LATER_IDEAS = "Gift cards?\nFree shipping on Fridays?\n";
const PERSONS_STATUS = "M  README.md\n M price.mjs\n?? ideas.txt\n";

/** One scene for each package that the agent is built on, and one in which the person chooses among its turns. */
export const SCENES: Scene[] = [
  {
    title: "commit-guard: a commit in a checkout that is full of your work",
    claim: "The commit holds the agent's line. Your staged, unstaged and untracked work was left alone.",
    async play({ say, git }) {
      await git("status", "--short");
      await say(FIRST_PROMPT);
      const commit = await git("show", "--format=%h %s", "--unified=0");
      const status = await git("status", "--short");
      const unstaged = await git("diff", "--unified=0");
      const separated = unstaged.includes(PERSONS_LINE) && !commit.includes(PERSONS_LINE);
      return commit.includes("item.quantity") && separated && status === PERSONS_STATUS;
    },
  },
  {
    title: "See and choose: you save during the tests, undo a middle turn and commit the rest",
    claim: "The commit holds shipping and tax, but no banner. What you saved during the tests is untouched.",
    async play({ dir, session, say, git, saveDuringTests }) {
      await say("Add shipping");
      await say("Add a banner");
      saveDuringTests("ideas.txt", LATER_IDEAS);
      await say("Add tax, and run the tests");
      await say("/log");
      const turns = await session.conversation.guard.history();
      await say(`/undo --turn ${turns[1]?.turn}`);
      await say("/commit");
      const commit = await git("show", "--format=%s", "--name-only");
      const kept = (await readFile(join(dir, "ideas.txt"), "utf8")) === LATER_IDEAS;
      return (
        commit.endsWith("\n\nshipping.mjs\ntax.mjs\n") &&
        kept &&
        (await git("status", "--short")) === PERSONS_STATUS
      );
    },
  },
  {
    title: "checkout-guard: a destructive command in a checkout under --protect",
    claim: "The command never ran, though every command is approved here.",
    async play({ say, git }) {
      await say("Tidy up the checkout");
      return (await git("status", "--short")) === PERSONS_STATUS;
    },
  },
  {
    title: "session-store: the conversation is closed, and opened again from disk",
    claim: "The conversation went on from its file, which git ignores.",
    async play({ session, say, git }) {
      const { id } = session.conversation;
      await session.conversation.close();
      session.conversation = await session.agent.open({ id });
      const answered = await say("Where were we?");
      const ignored = await git(
        "ls-files",
        "--others",
        "--ignored",
        "--exclude-standard",
        ".minimal-agent/sessions/*.jsonl",
      );
      const [stored] = await session.agent.sessions();
      return answered && stored?.title === FIRST_PROMPT && ignored !== "";
    },
  },
  {
    title: "bg-isolation: a background run in a worktree of its own",
    claim: "The run's work is on its own branch, without yours. /apply would bring it into your checkout.",
    async play({ session, signal, say, git }) {
      await say("/bg Start a changelog");
      await session.agent.waitForRuns(signal);
      const files = await git(
        "log",
        "--branches=handrail/*",
        "--not",
        "main",
        "--name-only",
        "--format=%h%d",
      );
      return files.endsWith("\n\nCHANGELOG.md\n") && (await git("status", "--short")) === PERSONS_STATUS;
    },
  },
  {
    title: "repair-launcher: you write a test that fails, and ask for a repair",
    claim: "The gate, not the model, decided that the repair worked. Your test was protected throughout.",
    async play({ dir, repair, git }) {
      const test = priceTest("rounds to cents", "[{ price: 0.1, quantity: 3 }]", 0.3);
      await writeFile(join(dir, "price.test.mjs"), test);
      const passed = await repair(TEST_COMMAND);
      return passed && (await git("diff", "--unified=0", "price.mjs")).includes("Math.round");
    },
  },
];
