import { homedir } from "node:os";
import { join } from "node:path";
import { SetupError } from "./setup-error.js";
import { readTextFile } from "./text-file.js";

const MAX_BYTES = 1024 * 1024;

/** Reads a dotenv file. Only the default one may be missing. */
export async function readConfigFile(named: string | undefined): Promise<Record<string, string>> {
  const path = named ?? join(homedir(), ".config", "handrail", "env");
  const file = await readTextFile(path, MAX_BYTES).catch((cause: NodeJS.ErrnoException) => {
    if (named === undefined && (cause.code === "ENOENT" || cause.code === "ENOTDIR")) return undefined;
    throw new SetupError(
      `Cannot read the config file ${path} (${cause.code}). Check the path and its permissions.`,
      { cause },
    );
  });
  if (!file) return {};
  if (file.cut) throw new SetupError(`The config file ${path} is over 1 MiB. Is it the right file?`);
  if (file.text.includes("\0"))
    throw new SetupError(`The config file ${path} is not text. Save it as UTF-8.`);
  const { default: dotenv } = await import("dotenv");
  return dotenv.parse(straightenQuotes(file.text));
}

/** TextEdit and chat programs curl the quotes around a value. */
function straightenQuotes(text: string): string {
  return text.replace(/^([^=\r\n]*=[^\S\r\n]*)[“‘]([^”’\r\n]*)[”’]/gm, "$1`$2`");
}
