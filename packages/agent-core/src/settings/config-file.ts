import { join } from "node:path";
import { codeOf, configFolders, unlessMissing } from "@handrail/basics";
import { SetupError } from "./setup-error.js";
import { readTextFile } from "./text-file.js";

const MAX_BYTES = 1024 * 1024;
/** What a byte becomes that does not decode. */
const UNDECODED = "\uFFFD";

/** What a dotenv file sets. */
export interface ConfigFile {
  values: Record<string, string>;
  /** Throws a SetupError if this setting depends on bytes that did not decode. */
  check(name: string): void;
}

/** Reads the named file, or else the first of the usual ones, which may all be missing. */
export async function readConfigFile(named: string | undefined): Promise<ConfigFile> {
  const paths = named === undefined ? configFolders().map((folder) => join(folder, "env")) : [named];
  for (const path of paths) {
    const reading = readTextFile(path, MAX_BYTES);
    const file = await (named === undefined ? unlessMissing(reading) : reading).catch((cause: unknown) => {
      throw new SetupError(
        `Cannot read the config file ${path} (${codeOf(cause)}). Check the path and its permissions.`,
        { cause },
      );
    });
    if (file?.cut) throw new SetupError(`The config file ${path} is over 1 MiB. Is it the right file?`);
    if (file) return parseConfig(straightenQuotes(file.text), path);
  }
  return { values: {}, check: () => {} };
}

async function parseConfig(text: string, path: string): Promise<ConfigFile> {
  if (text.includes("\0")) throw new SetupError(`The config file ${path} is not text. Save it as UTF-8.`);
  const { default: dotenv } = await import("dotenv");
  const values = dotenv.parse(text);
  // Such a byte can also hide a whole line, as a no-break space before the name does.
  const withoutThem = dotenv.parse(text.replaceAll(UNDECODED, " "));
  return {
    values,
    check(name) {
      if (values[name] === withoutThem[name]) return;
      throw new SetupError(
        `The config file ${path} is not UTF-8, so ${name} on line ${undecodedLine(text, name)} cannot be read. Save it as UTF-8.`,
      );
    },
  };
}

/** The last line that sets a name counts, and its value can go on over further lines. */
function undecodedLine(text: string, name: string): number {
  const lines = text.split(/\r\n?|\n/);
  const assignment = new RegExp(`^\\s*(export\\s+)?${name}\\s*[=:]`);
  const start = lines.findLastIndex((line) => assignment.test(line.replaceAll(UNDECODED, " ")));
  return lines.findIndex((line, index) => index >= start && line.includes(UNDECODED)) + 1;
}

/** TextEdit and chat programs curl the quotes around a value. */
function straightenQuotes(text: string): string {
  return text.replace(/^([^=\r\n]*=[^\S\r\n]*)[“‘]([^”’\r\n]*)[”’]/gm, "$1`$2`");
}
