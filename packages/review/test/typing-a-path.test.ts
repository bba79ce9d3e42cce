import { expect, test } from "vitest";
import { typed } from "../src/wording/text.js";

test.each([
  ["-a", "./-a", "./-a"],
  ["a b", "'a b'", "'a b'"],
  ["Ann's notes", "'Ann'\\''s notes'", `"Ann's notes"`],
  [`5' 3"`, `'5'\\'' 3"'`, `“5' 3"”`],
])("%s is quoted for a shell, and for a slash command", (path, inShell, inChat) => {
  expect([typed(path, "handrail "), typed(path, "/")]).toEqual([inShell, inChat]);
});
