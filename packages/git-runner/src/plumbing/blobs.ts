import { encodePath } from "../paths/encoding.js";
import type { RunGit } from "./git.js";

/** A blob that the repository holds. */
export interface BlobInfo {
  id: string;
  size: number;
}

const BATCH_BYTES = 64 * 1024 * 1024;
/** Room for the line that git prints before each blob. */
const HEADER_BYTES = 100;

/** The blob that each name, such as an id or `HEAD:a.txt`, stands for. A name that is no blob is left out. */
export async function findBlobs(git: RunGit, names: Iterable<string>): Promise<Map<string, BlobInfo>> {
  const asked = [...new Set(names)].filter((name) => !/[\r\n]/.test(name));
  if (asked.length === 0) return new Map();
  const output = await git(["cat-file", "--batch-check"], { input: encodePath(`${asked.join("\n")}\n`) });
  const answers = output.toString().split("\n");
  return new Map(
    asked.flatMap((name, index) => {
      const [, id, size] = /^([\da-f]+) blob (\d+)$/.exec(answers[index] ?? "") ?? [];
      return id ? [[name, { id, size: Number(size) }]] : [];
    }),
  );
}

/** The content of blobs by id. One that is missing or larger than `maxBytes` is left out. */
export async function readBlobs(
  git: RunGit,
  ids: Iterable<string>,
  { maxBytes = Number.POSITIVE_INFINITY }: { maxBytes?: number } = {},
): Promise<Map<string, Buffer>> {
  const wanted = [...(await findBlobs(git, ids)).values()].filter(({ size }) => size <= maxBytes);
  const contents = new Map<string, Buffer>();
  for (const { blobs, bytes } of inBatches(wanted)) {
    const input = blobs.map(({ id }) => `${id}\n`).join("");
    const output = await git(["cat-file", "--batch", "--buffer"], { input, maxOutputBytes: bytes });
    let position = 0;
    for (const { id, size } of blobs) {
      const start = output.indexOf("\n", position) + 1;
      contents.set(id, output.subarray(start, start + size));
      position = start + size + 1;
    }
  }
  return contents;
}

function* inBatches(all: BlobInfo[]): Generator<{ blobs: BlobInfo[]; bytes: number }> {
  let batch = { blobs: [] as BlobInfo[], bytes: 0 };
  for (const blob of all) {
    batch.blobs.push(blob);
    batch.bytes += blob.size + HEADER_BYTES;
    if (batch.bytes < BATCH_BYTES) continue;
    yield batch;
    batch = { blobs: [], bytes: 0 };
  }
  if (batch.blobs.length > 0) yield batch;
}
