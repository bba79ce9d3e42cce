import { stripVTControlCharacters } from "node:util";
import { type ProgramOptions, startOnTerminal, waitFor } from "@handrail/testkit";
import { BIN } from "./app.js";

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
  const { child, output, finished } = startOnTerminal(process.execPath, [BIN, ...args], { cwd, env });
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
