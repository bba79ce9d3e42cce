import { setTimeout as delay } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { startOnTerminal, waitFor } from "@handrail/testkit";
import type { World } from "./world.js";

const LIFE_MS = 300_000;

/** A person needs this long to get from the editor back to the terminal, and hosts ignore a key that comes sooner. */
const PACE_MS = 1500;

/** What full-screen programs ask a terminal before they draw, and its answers. */
const QUERIES = { "\x1b[6n": "\x1b[1;1R", "\x1b[c": "\x1b[?62c" };

/** An agent on a real terminal. */
export interface Screen {
  /** Waits until something that matches has been drawn since the last key. */
  shows(pattern: RegExp): Promise<void>;
  /** Presses keys at a person's pace. */
  answer(...keys: string[]): Promise<void>;
  close(): Promise<void>;
}

export function openScreen(world: World, args: string[], env: Record<string, string> = {}): Screen {
  const options = { cwd: world.repo.dir, env: { ...world.env, ...env }, lifeMs: LIFE_MS };
  const { child, output, finished } = startOnTerminal(world.name, args, options);
  child.stdout.on("data", (text: string) => {
    for (const [query, answer] of Object.entries(QUERIES))
      if (text.includes(query)) child.stdin.write(answer);
  });
  let seen = 0;
  const drawn = (): string => stripVTControlCharacters(output.stdout.slice(seen));
  return {
    async shows(pattern) {
      await waitFor(String(pattern), () => pattern.test(drawn()), 120_000).catch((cause: unknown) => {
        throw new Error(`The screen never showed ${pattern}:\n${drawn().replace(/\s+/g, " ").slice(-2000)}`, {
          cause,
        });
      });
    },
    async answer(...keys) {
      for (const key of keys) {
        await delay(PACE_MS);
        seen = output.stdout.length;
        child.stdin.write(key);
      }
    },
    async close() {
      child.kill("SIGKILL");
      await finished;
    },
  };
}
