import type { Checkout } from "../../checkout/checkout.js";
import { readBytes } from "../../checkout/files.js";
import { onDisk } from "../../checkout/paths.js";
import { isRecorded, type Log, withLog } from "../../log/log.js";
import { MODE, type Version } from "../../log/version.js";
import { Reader } from "../../observe/reader.js";
import type { SavedResult } from "../../results.js";
import { pathsInCheckout } from "./scope.js";

const BOM = "\uFEFF";

/** What an editor or a host says that a file holds. */
type Reported = string | Uint8Array;

/** Logs that the person saved a file. Runs no git. */
export async function recordSave(
  checkout: Checkout,
  name: string,
  reported: { content?: Reported; former?: Reported },
): Promise<SavedResult> {
  const path = (await isRecorded(checkout)) ? (await pathsInCheckout(checkout, [name])).at(-1) : undefined;
  if (path === undefined) return { status: "not-recorded" };
  return withLog(checkout, async (log) => {
    const { disk, changedAt } = await new Reader(log).read(path);
    const content = reported.content === undefined ? disk : await putReported(log, path, reported.content);
    if (!content || content.kind === "absent") return { status: "not-recorded" };
    const former = reported.former === undefined ? undefined : await putReported(log, path, reported.former);
    await log.append([
      { type: "saved", path, content, former, changedAt, bytes: log.store.takeAddedBytes() },
    ]);
    return { status: "recorded" };
  });
}

/** Stores a reported content, unless it is too large. */
export async function putReported(
  { checkout, fold, store }: Log,
  path: string,
  content: Reported,
): Promise<Version | undefined> {
  let bytes: Buffer = Buffer.from(content);
  if (bytes.length > checkout.maxFileBytes) return undefined;
  const listed = fold.files.get(path)?.disk;
  const stored = listed?.kind === "stored" ? listed : undefined;
  if (typeof content === "string") {
    const known = await (stored ? store.get(stored.id) : readBytes(onDisk(checkout.root, path)));
    if (known) bytes = encodeLike(known, content);
  }
  return { mode: MODE.file, permissions: 0o644, ...stored, kind: "stored", id: await store.put(bytes) };
}

/** A text's bytes, with the line endings and the byte order mark that the file has and the text lacks. */
function encodeLike(file: Buffer, text: string): Buffer {
  const sample = file.toString();
  const plain = (each: string): string => each.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  // The same text in bytes that did not decode, or with mixed endings, is still the same.
  if (plain(sample) === plain(text)) return file;
  const needsCrlf = sample.includes("\r\n") && !/(?<!\r)\n/.test(sample) && !text.includes("\r\n");
  const mark = sample.startsWith(BOM) && !text.startsWith(BOM) ? BOM : "";
  return Buffer.from(mark + (needsCrlf ? text.replaceAll("\n", "\r\n") : text));
}
