import { isUtf8 } from "node:buffer";

/** How a file's text is stored. Decoding and then encoding gives the same bytes. */
interface Encoding {
  /** The label that `TextDecoder` takes. */
  name: string;
  bom: Buffer;
  encode(text: string): Buffer;
}

const NO_BOM = Buffer.alloc(0);

/** The encoding of a new file. */
export const UTF8: Encoding = { name: "utf-8", bom: NO_BOM, encode: (text) => Buffer.from(text) };

const WITH_BOM: Encoding[] = [
  { ...UTF8, bom: Buffer.of(0xef, 0xbb, 0xbf) },
  { name: "utf-16le", bom: Buffer.of(0xff, 0xfe), encode: (text) => Buffer.from(text, "utf16le") },
  { name: "utf-16be", bom: Buffer.of(0xfe, 0xff), encode: (text) => Buffer.from(text, "utf16le").swap16() },
];

/** It has a character for each byte, so an edit to a file in any other code page keeps the rest intact. */
const WESTERN: Encoding = {
  name: "windows-1252",
  bom: NO_BOM,
  encode(text) {
    const alphabet = decode(Buffer.from([...Array(256).keys()]), WESTERN);
    const bytes = Array.from(text, (character) => {
      const byte = alphabet.indexOf(character);
      if (byte >= 0) return byte;
      throw new Error(
        `The file is not UTF-8 and cannot hold "${character}". Use an escape, or convert the file.`,
      );
    });
    return Buffer.from(bytes);
  },
};

/** The encoding of a file, or undefined for a binary one. `partial` says that `bytes` is only its start. */
export function detectEncoding(bytes: Buffer, partial = false): Encoding | undefined {
  const marked = WITH_BOM.find(({ bom }) => bom.equals(bytes.subarray(0, bom.length)));
  if (marked) return marked;
  if (bytes.includes(0)) return undefined;
  // The last character may be cut, and each starts with a byte that is not 10xxxxxx.
  const whole = partial
    ? bytes.subarray(
        0,
        bytes.findLastIndex((byte) => byte >> 6 !== 2),
      )
    : bytes;
  return isUtf8(whole) ? UTF8 : WESTERN;
}

/** The text of a file, without its byte order mark. */
export function decode(bytes: Buffer, encoding: Encoding): string {
  const decoder = new TextDecoder(encoding.name);
  // Outside streaming mode, some Node versions read windows-1252 as Latin-1.
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}

/** The bytes of a file that holds `text`. */
export function encode(text: string, encoding: Encoding): Buffer {
  return Buffer.concat([encoding.bom, encoding.encode(text)]);
}
