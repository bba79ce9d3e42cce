import { writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Repo, type RunningProgram, startProgram, tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { Account } from "./account.js";
import { Dice } from "./dice.js";
import { Door } from "./door.js";
import { ANCHORS, SHARED_FILES, type TagKind } from "./text.js";

const LIFE_MS = 180_000;

const PROGRAMS = {
  "minimal-agent": "../../../apps/minimal-agent/bin/minimal-agent.js",
  handrail: "../../../apps/cli/bin/handrail.js",
};

/** A checkout, who is at work in it, and the account of all that must be there. */
export class World {
  readonly repo: Repo = tmpRepo(
    Object.fromEntries(SHARED_FILES.map((file) => [file, `${ANCHORS.join("\n")}\n`])),
  );
  /** Holds the runs. It is in the environment of every process that is started here, and so names them. */
  readonly userState: string = tmpWorkspace("soak-state");
  /** Holds the agent's programs. It is first on the PATH. */
  readonly bin: string = tmpWorkspace("soak-bin");
  readonly door: Door = new Door(join(this.bin, "door"));
  readonly dice: Dice;
  readonly account = new Account();
  /** The shared files that each writer is busy with. Two plain writes at once would lose a line without Handrail. */
  readonly busy = new Map<string, string[]>();
  /** Whether the person's stash holds the changes of all tracked files. */
  isStashed = false;
  /** What went wrong while a program ran. */
  readonly faults: string[] = [];
  /** What happened, in order. */
  readonly story: string[] = [];
  /** What the person did, and during what. */
  readonly deeds: [deed: string, during: string][] = [];
  #tags = 0;

  constructor(seed: number) {
    this.dice = new Dice(seed);
  }

  /** A tag that is no part of any other: `AGENT_12_`. */
  tag(kind: TagKind): string {
    return `${kind}_${++this.#tags}_`;
  }

  /** The shared files that `who` can write without racing anybody. */
  freeFiles(who?: string): string[] {
    const taken = [...this.busy].flatMap(([writer, files]) => (writer === who ? [] : files));
    return this.isStashed ? [] : SHARED_FILES.filter((file) => !taken.includes(file));
  }

  /** Puts a shell script on the PATH. */
  install(name: string, script: string): void {
    writeFileSync(join(this.bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }

  /** Starts one of the built programs in the checkout. */
  start(program: keyof typeof PROGRAMS, args: string[], { input = "", env = {} } = {}): RunningProgram {
    const { repo, userState, bin } = this;
    this.story.push(`${program} ${args.join(" ")}`);
    const file = fileURLToPath(new URL(PROGRAMS[program], import.meta.url));
    // Watchdogs inherit only HANDRAIL_TREE, and must be found among the leftovers too.
    const own = {
      XDG_STATE_HOME: userState,
      HANDRAIL_TREE: userState,
      PATH: bin + delimiter + process.env.PATH,
    };
    const options = { cwd: repo.dir, env: { ...env, ...own }, input, lifeMs: LIFE_MS };
    const running = startProgram(process.execPath, [file, ...args], options);
    // The life limit is a SIGKILL too, and must not pass for one of ours.
    const alarm = setTimeout(() => this.faults.push(`${program} ${args[0]} hung.`), LIFE_MS - 1000);
    return { ...running, finished: running.finished.finally(() => clearTimeout(alarm)) };
  }
}
