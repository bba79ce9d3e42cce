import { dialectOf } from "../layout/dialects.js";
import { isBlank, isOn, type Line, type Side } from "./line.js";
import { variantsOf } from "./variants.js";

// The comma at the end of a line depends on the line below, which may be another's, and may be left out.

const COMMA = /,(?=\s*$)/;
const CLOSES = /^\s*[)\]}]/;
const ENDS_JSON_VALUE = /(["\d\]}]|true|false|null)\s*$/;
const COMMENT = /^\s*(\/[/*]|\*|#)/;

/** The chosen lines' texts, with the commas that they need wherever two were not neighbours before. */
export function withCommas(
  path: string,
  chosen: Line[],
  wereNeighbours: (line: Line, next: Line) => boolean,
): string[] {
  const { isJson } = dialectOf(path);
  const successors = successorsOf(chosen);
  return chosen.map((line) => {
    const [{ text }, next] = [line, successors.get(line)];
    if (!next || wereNeighbours(line, next)) return text;
    if (CLOSES.test(next.text)) return isJson ? text.replace(COMMA, "") : text;
    const isItem = isJson
      ? ENDS_JSON_VALUE.test(text)
      : variantsOf(line).some(
          (each) => each.text.replace(COMMA, "").trim() === text.trim() && COMMA.test(each.text),
        );
    return isItem ? text.replace(/\s*$/, ",$&") : text;
  });
}

/** Makes a test for the lines that follow each other in HEAD or on disk, as those are now. */
export function neighboursIn(lines: Line[]): (line: Line, next: Line) => boolean {
  const sides = (["head", "disk"] satisfies Side[]).map((side) =>
    successorsOf(lines.filter((line) => isOn(side, line))),
  );
  return (line, next) => sides.some((side) => side.get(line) === next);
}

function successorsOf(lines: Line[]): Map<Line, Line> {
  const code = lines.filter(({ text }) => !isBlank(text) && !COMMENT.test(text));
  return new Map(code.slice(1).map((line, at) => [code[at] as Line, line]));
}
