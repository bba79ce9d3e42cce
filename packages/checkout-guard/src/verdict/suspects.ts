import { type GitCall, parseGitCall } from "../git/call.js";
import { initialState } from "../model/state.js";

/** How many words after `git` are read as its arguments. */
const MAX_ARGUMENTS = 12;

/** A rough reading of text for which no parse exists. */
interface Suspects {
  words: string[];
  /** What looks like a call of git, or of a client that drives it. */
  calls: GitCall[];
}

/** Picks out of unparsable text what may be paths and git calls. */
export function findSuspects(text: string): Suspects {
  const blank = initialState("/", {});
  const suspects: Suspects = { words: [], calls: [] };
  for (const piece of text.replaceAll("\\\n", " ").split(/[\n;&|()`]/)) {
    const words = piece.split(/[\s"'<>\\]+/).filter(Boolean);
    for (const [index, word] of words.entries()) {
      suspects.words.push(word);
      if (!/(^|[/=])(git|gh|hub)(\.exe)?$/i.test(word)) continue;
      const call = parseGitCall(words.slice(index + 1, index + 1 + MAX_ARGUMENTS), blank);
      if (call) suspects.calls.push(call);
    }
  }
  return suspects;
}
