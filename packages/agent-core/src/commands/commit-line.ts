import { takeWord, unquoted } from "./arguments.js";
import { type OptionName, readSelection, startsPaths, type Typed, takeLeading } from "./selection.js";

const OPTIONS: OptionName[] = ["turn", "all", "patch", "skip-conflicts", "include", "exclude", "everything"];
const MESSAGE_OPTION = /^(?:-m|--message|—message)(?:=|\s+|$)/;
const QUOTE = /^["'“]/;

/**
 * Reads what follows /commit. A message needs no quotes, so words are paths only after `--` or a quoted `-m`, or
 * where each up to the end, or up to `-m`, is a path.
 */
export async function readCommitLine(
  text: string,
  isPath: (word: string) => Promise<boolean>,
): Promise<Typed & { message: string }> {
  const [leading, whole] = takeLeading(text, OPTIONS);
  let [typed, rest] = [leading, whole];
  while (rest !== "" && !MESSAGE_OPTION.test(rest) && !startsPaths(rest)) {
    const [word, after] = takeWord(rest);
    if (word === "" || !(await isPath(word))) return { ...leading, message: unquoted(whole) };
    [typed, rest] = takeLeading(after, OPTIONS, { ...typed, paths: [...(typed.paths ?? []), word] });
  }
  // "README.md — fix a typo" is a message.
  if (typed.paths && startsPaths(rest)) return { ...leading, message: whole };
  if (!MESSAGE_OPTION.test(rest)) return { ...readSelection(rest, OPTIONS, typed), message: "" };

  const given = rest.replace(MESSAGE_OPTION, "");
  if (!QUOTE.test(given)) return { ...typed, message: given };
  const [message, after] = takeWord(given);
  // The quote does not close, or is part of a word.
  if (given.startsWith(message) && message !== "") return { ...typed, message: given };
  return { ...readSelection(after, OPTIONS, typed), message };
}
