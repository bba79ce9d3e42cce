import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";

/** Reads at most `maxBytes` of a text file that a person saved, with whichever editor. `cut` says if there was more. */
export async function readTextFile(path: string, maxBytes: number): Promise<{ text: string; cut: boolean }> {
  const bytes = Buffer.concat(await createReadStream(path, { end: maxBytes }).toArray());
  const cut = bytes.length > maxBytes;
  return { text: decodeText(bytes.subarray(0, maxBytes), cut), cut };
}

/** Decodes text that a person saved. `cut` says that the bytes may end inside a character. */
export function decodeText(bytes: Uint8Array, cut = false): string {
  return new TextDecoder(encodingOf(bytes, cut)).decode(bytes, { stream: cut });
}

/** PowerShell and Notepad write UTF-16 with a byte order mark, and older editors a Western code page. */
function encodingOf(bytes: Uint8Array, cut: boolean): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  const wholeCharacters = cut ? bytes.subarray(0, bytes.findLastIndex((byte) => byte < 0x80) + 1) : bytes;
  return isUtf8(wholeCharacters) ? "utf-8" : "windows-1252";
}
