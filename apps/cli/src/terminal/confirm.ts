import { createInterface } from "node:readline";
import { note, warn } from "./output.js";

/** Shows `lines` and asks. Only a typed yes agrees; without a terminal, nobody is there to type it. */
export async function confirm(lines: string[], question: string): Promise<boolean> {
  note(lines);
  if (!process.stdin.isTTY) {
    warn("There is no terminal to ask on. Check these files, then run it again with --yes.");
    return false;
  }
  process.stderr.write(`${question} [y/N] `);
  const answers = createInterface({ input: process.stdin });
  try {
    for await (const answer of answers) return /^y(es)?$/i.test(answer.trim());
    return false;
  } finally {
    answers.close();
  }
}
