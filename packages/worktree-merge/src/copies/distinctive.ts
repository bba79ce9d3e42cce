import type { RunGit } from "@handrail/git-runner";
import { splitLines } from "../lines/text.js";
import { STOCK_WORDS } from "./stock-words.js";

/** Lines that name a library or an interpreter. Whoever needs the same one writes the same line. */
const PREAMBLE = [
  /^#!/,
  /^(import|using|use|package|extern crate|require(_relative|_once)?|#\s*include|@import)\b\s*(?:[\w.:*\\]+( as \w+|(, *[\w.]+)+)?;?$|["'<({]|.*\bfrom\s+["']|static\s|[\w:]+::\{)/,
  /^from\s+[\w.]+\s+import\s/,
  /^(const|let|var|local)\s[^=]+=\s*require\(/,
  /^(\}\s*from\s+)?"[a-z]+(\/[a-z]+)*";?$/,
];

const WORD = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[\x80-\xff]+/g;
const TOO_SHORT = /^([a-z]|\d{1,2})$/i;

const OPAQUE_TOKEN = /(?<![A-Za-z\d])(?=[A-Za-z]*\d+[A-Za-z]+\d)[A-Za-z\d]{16}|:\/\/[^\s/:@]+:[^\s/@]+@/;
const SECRET_NAME = /secret|passw|token|credential|api.?key|(^|_)key\b/i;
const QUOTED_VALUE = /[=:]\s*["'`][^"'`]{4,}["'`]/;
/** A call, a type or an empty value, where a secret would have a literal. */
const CODE = /[(){}[\];,$]|\w\.[a-z]|\b(none|null|nil|true|false|str|string)$|^\S+[=:]$|^\w+$|["'`]{2}$/i;

/** Each is one more pass over the repository. */
const MAX_LOOKED_UP = 200;

/** Whether a trimmed line looks like a key or a password. */
export function looksSecret(line: string): boolean {
  return OPAQUE_TOKEN.test(line) || (SECRET_NAME.test(line) && (QUOTED_VALUE.test(line) || !CODE.test(line)));
}

/** Whether two people could well write this trimmed line without having seen each other's. */
export function isBoilerplate(line: string): boolean {
  if (looksSecret(line)) return false;
  if (PREAMBLE.some((pattern) => pattern.test(line))) return true;
  return (line.match(WORD) ?? []).every(
    (word) => TOO_SHORT.test(word) || STOCK_WORDS.has(word.toLowerCase()),
  );
}

/** Those of the trimmed lines that a commit holds anywhere. What could not be looked up counts as not held. */
export async function findCommitted(git: RunGit, commit: string, lines: string[]): Promise<Set<string>> {
  const input = Buffer.from(`${lines.slice(0, MAX_LOOKED_UP).join("\n")}\n`, "latin1");
  // A partial clone fails at the first blob that it lacks, and must not download them all.
  const offline = ["-c", "protocol.allow=never"];
  const plain = ["-I", "-h", "--no-line-number", "--no-column", "--no-color", "--no-recurse-submodules"];
  const found = await git([...offline, "grep", ...plain, "-F", "-f", "-", commit, "--", ":(top)"], {
    input,
    env: { GIT_NO_LAZY_FETCH: "1" },
    allowExitCodes: [1, 128],
  });
  return new Set(splitLines(found).map(trim));
}

/** A line without its indentation and ending, which a copy may change. `trim()` would also take the byte 0xA0. */
export function trim(line: string): string {
  return line.slice(line.search(/[^ \t\r\n]|$/), line.search(/(?<![ \t\r\n])[ \t\r\n]*$/));
}
