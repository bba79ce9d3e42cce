import type { State } from "../model/state.js";
import { exportedValue } from "../model/variables.js";
import { parseWords } from "../shell/parse.js";

const MAX_SPLITS = 8;
const SPLIT = /^(?:(-[iv0]*)S|--s[a-z-]*=?)(.*)$/s;
const TAKES_NEXT = /^(-[iv0]*[uCaP]|--(u|c|a)[a-z\d-]*)$/;

/** Puts the words of `env -S TEXT` in its place, where they may be options, assignments or the command. */
export function splitStrings(given: readonly string[], state: State): readonly string[] {
  let args = given;
  for (let index = 0, splits = 0; splits < MAX_SPLITS && /^-(?!-$)/.test(args[index] ?? ""); ) {
    const arg = args[index] ?? "";
    const [found, flags = "-", attached] = SPLIT.exec(arg) ?? [];
    if (!found) {
      index += TAKES_NEXT.test(arg) ? 2 : 1;
      continue;
    }
    const words = parseWords((attached || (args[index + 1] ?? "")).replaceAll("\\_", " ")).map(({ value }) =>
      value.replace(/\$\{(\w+)\}/g, (_, name: string) => exportedValue(state, name) ?? ""),
    );
    args = args.toSpliced(index, attached ? 1 : 2, ...(flags === "-" ? [] : [flags]), ...words);
    splits++;
  }
  return args;
}
