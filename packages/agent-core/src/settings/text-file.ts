import { createReadStream } from "node:fs";
import { decodeText } from "@handrail/basics/text";

/** Reads at most `maxBytes` of a text file that a person saved, with whichever editor. `cut` says if there was more. */
export async function readTextFile(path: string, maxBytes: number): Promise<{ text: string; cut: boolean }> {
  const bytes = Buffer.concat(await createReadStream(path, { end: maxBytes }).toArray());
  return { text: decodeText(bytes.subarray(0, maxBytes)), cut: bytes.length > maxBytes };
}
