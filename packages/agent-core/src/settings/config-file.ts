import { createReadStream } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { SetupError } from "./setup-error.js";

const MAX_BYTES = 1024 * 1024;

/** Reads a dotenv file. Only the default one may be missing. */
export async function readConfigFile(named: string | undefined): Promise<Record<string, string>> {
  const path = named ?? join(homedir(), ".config", "handrail", "env");
  let bytes: Buffer;
  try {
    bytes = Buffer.concat(await createReadStream(path, { end: MAX_BYTES }).toArray());
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (named === undefined && (code === "ENOENT" || code === "ENOTDIR")) return {};
    throw new SetupError(
      `Cannot read the config file ${path} (${code}). Check the path and its permissions.`,
      { cause },
    );
  }
  if (bytes.length > MAX_BYTES)
    throw new SetupError(`The config file ${path} is over 1 MiB. Is it the right file?`);
  const text = decode(bytes);
  if (text.includes("\0")) throw new SetupError(`The config file ${path} is not text. Save it as UTF-8.`);
  const { parse } = await import("dotenv");
  return parse(straightenQuotes(text));
}

/** PowerShell and Notepad write UTF-16 with a byte order mark, and older editors a Western code page. */
function decode(bytes: Buffer): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** TextEdit and chat programs curl the quotes around a value. */
function straightenQuotes(text: string): string {
  return text.replace(/^([^=\r\n]*=[^\S\r\n]*)[“‘]([^”’\r\n]*)[”’]/gm, "$1`$2`");
}
