import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { claude } from "../src/hosts/claude.js";
import type { JsonHooks } from "../src/hosts/host.js";
import { addHooks, removeHooks } from "../src/install/merge.js";

const HOOKS = claude.settings.hooks as JsonHooks;
const COMMAND = "handrail hook claude";
const gap = fc.constantFrom(
  "",
  " ",
  "\n",
  "\n\t",
  "\r\n    ",
  "\n\n  ",
  " // a, } comment\n",
  " // old Mac\r",
  " /* ] */ ",
);

/** A list or object that is never empty, with any blanks and comments between its tokens. */
function container(brackets: string, items: fc.Arbitrary<string>[]): fc.Arbitrary<string> {
  const padded = fc.tuple(...items.map((item) => fc.tuple(gap, item, gap).map((parts) => parts.join(""))));
  const trailingComma = fc.option(gap, { freq: 2 }).map((blank) => (blank === null ? "" : `,${blank}`));
  return fc
    .tuple(padded, trailingComma)
    .map(([all, end]) => `${brackets[0]}${all.join(",")}${end}${brackets[1]}`);
}

const named = (key: string, value: fc.Arbitrary<string>) => value.map((text) => `"${key}": ${text}`);
const theirs = container("[]", [fc.constant('{"hooks": [{"type": "command", "command": "lint"}]}')]);
const model = fc.constant('"model": "é"');
const hooks = named("hooks", container("{}", [named("Stop", theirs), named("Notification", theirs)]));
const settings = fc.oneof(container("{}", [model]), container("{}", [hooks, model]));

test("however settings are laid out, hooks go in beside the rest and come out without a trace", () => {
  fc.assert(
    fc.property(settings, (original) => {
      const text = addHooks(original, HOOKS, COMMAND);

      const errors: never[] = [];
      const merged = parse(text, errors, { allowTrailingComma: true });
      expect(errors).toEqual([]);
      expect(merged.model).toBe("é");
      expect(merged.hooks.Stop.at(-1).hooks[0].command).toBe(COMMAND);
      expect(removeHooks(text, HOOKS)).toBe(original);
    }),
    { seed: 1, numRuns: 300 },
  );
});
