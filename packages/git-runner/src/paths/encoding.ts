import { isUtf8 } from "node:buffer";

// Byte 0x80 + n of a name that is not UTF-8 becomes the lone surrogate U+DC80 + n, which no valid name holds.
const ESCAPE_BASE = 0xdc00;
const ESCAPED_BYTE = /([\udc80-\udcff])/u;

/** A file name as a string that loses nothing: bytes that are not UTF-8 become lone surrogates. */
export function decodePath(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  let path = "";
  for (let at = 0; at < bytes.length; ) {
    const length = [1, 2, 3, 4].find((count) => isUtf8(bytes.subarray(at, at + count)));
    path += length
      ? bytes.toString("utf8", at, at + length)
      : String.fromCharCode(ESCAPE_BASE + bytes.readUInt8(at));
    at += length ?? 1;
  }
  return path;
}

/** The exact bytes of a path from {@link decodePath}, for `node:fs` or git's stdin. */
export function encodePath(path: string): Buffer {
  const parts = path.split(ESCAPED_BYTE);
  return Buffer.concat(
    parts.map((part, index) => (index % 2 ? Buffer.of(part.charCodeAt(0) - ESCAPE_BASE) : Buffer.from(part))),
  );
}

/** Whether the path holds no escaped byte. Only then can Node put it on a command line. */
export function isUtf8Path(path: string): boolean {
  return !ESCAPED_BYTE.test(path);
}
