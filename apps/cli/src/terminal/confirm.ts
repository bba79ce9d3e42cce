import { createInterface } from "node:readline";
import { note, warn } from "./output.js";

let answers: AsyncIterator<string> | undefined;

/** Reads one answer in lower case, or undefined at the end of the input. */
export async function ask(prompt: string): Promise<string | undefined> {
  process.stderr.write(prompt);
  // One reader serves every question, as a pipe may bring all the answers at once.
  answers ??= createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  process.stdin.ref?.();
  const { done, value } = await answers.next();
  // An open stdin must not keep us alive between questions.
  process.stdin.unref?.();
  if (done || !process.stdin.isTTY) process.stderr.write("\n");
  return done ? undefined : value.trim().toLowerCase();
}

/** Shows `lines` and asks. Only a typed yes agrees; without a `question`, nobody is there to type it. */
export async function confirm(lines: string[], question: string | undefined): Promise<boolean> {
  note(lines);
  if (question !== undefined) return /^y(es)?$/.test((await ask(`${question} [y/N] `)) ?? "");
  warn("There is no terminal to ask on. Check these files, then run it again with --yes.");
  return false;
}
