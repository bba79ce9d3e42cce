import { takeWord, unquoted } from "./arguments.js";
import { type OptionName, readSelection, startsPaths, type Typed, takeLeading } from "./selection.js";

const OPTIONS: OptionName[] = ["turn", "all", "patch", "skip-conflicts", "include", "exclude", "everything"];
const MESSAGE_OPTION = /^(?:-m|--message|—message)(?:=|\s+|$)/;
const HAS_MESSAGE_OPTION = /(?:^|\s)(?:-m|--message|—message)(?:=|\s|$)/;
const QUOTE = /^["'“]/;

/**
 * Reads what follows /commit. A message needs no quotes and may name a file, so paths go before `-m` or after `--`.
 * A message may hold `-m` too: the words before it are paths only if each passes `isPath`.
 */
export async function readCommitLine(
  text: string,
  isPath: (word: string) => Promise<boolean>,
): Promise<Typed & { message: string }> {
  const [leading, whole] = takeLeading(text, OPTIONS);
  if (startsPaths(whole)) return { ...readSelection(whole, OPTIONS, leading), message: "" };
  const plain = { ...leading, message: unquoted(whole) };
  if (!HAS_MESSAGE_OPTION.test(whole)) return plain;

  let [typed, rest] = [leading, whole];
  while (!MESSAGE_OPTION.test(rest)) {
    const [word, after] = takeWord(rest);
    if (word === "" || !(await isPath(word))) return plain;
    [typed, rest] = takeLeading(after, OPTIONS, { ...typed, paths: [...(typed.paths ?? []), word] });
  }
  const given = rest.replace(MESSAGE_OPTION, "");
  if (!QUOTE.test(given)) return { ...typed, message: given };
  const [message, after] = takeWord(given);
  // The quote does not close, is part of a word, or only opens the message.
  const goesOn = after !== "" && !/^(?:--|—[a-z]|-p\b)/.test(after) && !(await isPath(takeWord(after)[0]));
  if (goesOn || (given.startsWith(message) && message !== "")) return { ...typed, message: given };
  return { ...readSelection(after, OPTIONS, typed), message };
}
