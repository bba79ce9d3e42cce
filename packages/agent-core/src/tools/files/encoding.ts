import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";

/**
 * How a file stores its text. An edit works on "units": a string with one character for each byte, or for each
 * pair in UTF-16. Unlike decoded text it loses nothing, so what did not decode stays as it was.
 */
export interface Encoding {
  name: "UTF-8" | "UTF-16";
  /** The byte order mark, in units. */
  mark: string;
  unitsOf(text: string): string;
  toUnits(bytes: Buffer): string;
  toBytes(units: string): Buffer;
}

const UTF8: Encoding = {
  name: "UTF-8",
  mark: "",
  unitsOf: (text) => Buffer.from(text).toString("latin1"),
  toUnits: (bytes) => bytes.toString("latin1"),
  toBytes: (units) => Buffer.from(units, "latin1"),
};

function utf16(inOrder: (bytes: Buffer) => Buffer): Encoding {
  return {
    name: "UTF-16",
    mark: "\ufeff",
    unitsOf: (text) => text,
    toUnits: (bytes) => inOrder(Buffer.from(bytes)).toString("utf16le"),
    toBytes: (units) => inOrder(Buffer.from(units, "utf16le")),
  };
}

const MARKED = {
  "utf-8": { ...UTF8, mark: UTF8.unitsOf("\ufeff") },
  "utf-16le": utf16((bytes) => bytes),
  "utf-16be": utf16((bytes) => bytes.swap16()),
};

/** The encoding that a file's byte order mark names, or else UTF-8. */
export function encodingOf(bytes: Buffer): Encoding {
  const marked = getBOMEncoding(bytes);
  return marked ? MARKED[marked] : UTF8;
}

/** Whether a file that starts with `bytes` holds no text. */
export function isBinary(bytes: Buffer): boolean {
  return getBOMEncoding(bytes) === null && bytes.includes(0);
}
