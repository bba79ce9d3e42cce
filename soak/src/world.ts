import { type Repo, tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { Dice } from "./dice.js";

/** The files that the person and the agent both edit. */
export const SHARED_FILES = ["one.txt", "two words.txt", "deep/three.txt"];
export const ANCHORS = ["anchor a", "anchor b", "anchor c", "anchor d"];
export const STATE_DIR = ".minimal-agent";

/** A checkout, and the account of all that must be in it. Every written line is a unique tag. */
export class World {
  readonly repo: Repo = tmpRepo(
    Object.fromEntries(SHARED_FILES.map((file) => [file, `${ANCHORS.join("\n")}\n`])),
  );
  /** Holds the runs. It is in the environment of every process that the agent starts, and so names them. */
  readonly userState: string = tmpWorkspace("soak-state");
  readonly dice: Dice;
  readonly personLines = new Set<string>();
  readonly stagedLines = new Set<string>();
  /** The lines of steps whose result the agent has reported. */
  readonly agentLines = new Set<string>();
  /** The same for sub-agents, by task. */
  readonly runLines = new Map<string, string[]>();
  /** Prompts and call ids that the agent has shown or sent on, and so must have stored. */
  readonly acknowledged = new Set<string>();
  /** What went wrong while the agent ran. */
  readonly faults: string[] = [];
  #tags = 0;

  constructor(seed: number) {
    this.dice = new Dice(seed);
  }

  /** A tag that is no part of any other: `AGENT_12_`. */
  tag(kind: "PERSON" | "AGENT" | "RUN" | "TASK" | "PROMPT" | "CALL"): string {
    return `${kind}_${++this.#tags}_`;
  }
}

export function tagsIn(text: string, kind: Parameters<World["tag"]>[0]): string[] {
  return text.match(new RegExp(`${kind}_\\d+_`, "g")) ?? [];
}
