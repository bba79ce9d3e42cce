import { stripVTControlCharacters } from "node:util";
import {
  FEW_REQUESTS,
  type ModelScript,
  type ProgramOptions,
  startModelServer,
  startOnTerminal,
  tmpRepo,
  waitFor,
} from "@handrail/testkit";
import { BIN } from "./app.js";

/** How every question ends. */
export const QUESTION = "and why: ";

interface Terminal {
  /** Every byte that the app sent. */
  raw(): string;
  type(keys: string): void;
  /** Waits for `text` to appear after what was last waited for. */
  see(text: string): Promise<void>;
  /** Waits for the prompt, and enters a line. */
  enter(line: string): Promise<void>;
  exitCode: Promise<number | null>;
}

/** Runs the app on a real terminal. */
export function openTerminal(args: string[], { cwd, env }: ProgramOptions): Terminal {
  const { child, output, finished } = startOnTerminal(process.execPath, [FEW_REQUESTS, BIN, ...args], {
    cwd,
    env,
  });
  let seen = 0;

  const type = (keys: string): void => void child.stdin.write(keys);
  async function see(text: string): Promise<void> {
    const unseen = (): string => stripVTControlCharacters(output.stdout).slice(seen);
    await waitFor(text, () => unseen().includes(text)).catch(() => {
      throw new Error(`"${text}" did not appear in:\n${unseen()}`);
    });
    seen += unseen().indexOf(text) + text.length;
  }
  return {
    raw: () => output.stdout,
    type,
    see,
    async enter(line) {
      await see("\n> ");
      type(`${line}\r`);
    },
    exitCode: finished.then(({ exitCode }) => exitCode),
  };
}

/** The app on a terminal, in a new repository, with a model that plays `script`. */
export async function talk(script: ModelScript, env: NodeJS.ProcessEnv = {}, args: string[] = []) {
  const repo = tmpRepo({ "a.txt": "one\n" });
  const server = await startModelServer(script);
  const place = { cwd: repo.dir, env: { ...server.env(), ...env } };
  return { repo, server, place, ...openTerminal(args, place) };
}
