import type { Checkout } from "../../checkout/checkout.js";
import { readBytes } from "../../checkout/files.js";
import { onDisk } from "../../checkout/paths.js";
import { isRecorded, type Log, withLog } from "../../log/log.js";
import { MODE, type Version } from "../../log/version.js";
import { Reader } from "../../observe/reader.js";
import type { SavedResult } from "../../results.js";
import { pathsInCheckout } from "./scope.js";

const BOM = "\xef\xbb\xbf";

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

/** Stores a reported content. Text gets back the line endings and the byte order mark that the file has and it lacks. */
export async function putReported(
  { checkout, fold, store }: Log,
  path: string,
  content: Reported,
): Promise<Version | undefined> {
  let bytes = Buffer.from(content);
  if (bytes.length > checkout.maxFileBytes) return undefined;
  const listed = fold.files.get(path)?.disk;
  if (typeof content === "string") {
    const known =
      listed?.kind === "stored" ? await store.get(listed.id) : await readBytes(onDisk(checkout.root, path));
    const [sample, text] = [known?.toString("latin1") ?? "", bytes.toString("latin1")];
    const isCrlf = sample.includes("\r\n") && !/(?<!\r)\n/.test(sample) && !text.includes("\r\n");
    const mark = sample.startsWith(BOM) && !text.startsWith(BOM) ? BOM : "";
    const plain = (each: string): string => each.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
    // The same text in bytes that did not decode, or with mixed endings, is still the same.
    if (known && plain(known.toString()) === plain(content)) bytes = Buffer.from(known);
    else bytes = Buffer.from(mark + (isCrlf ? text.replaceAll("\n", "\r\n") : text), "latin1");
  }
  const like = listed?.kind === "stored" ? listed : { mode: MODE.file, permissions: 0o644 };
  return { ...like, kind: "stored", id: await store.put(bytes) };
}
