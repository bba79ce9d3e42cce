import { randomUUID } from "node:crypto";
import { rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Checkout } from "../checkout/checkout.js";
import { inspect, mapFiles, readBytes } from "../checkout/files.js";
import { objectId, readBlobs } from "../checkout/objects.js";

const BLOCK_BYTES = 4096;

/** File contents by their git id, kept apart from the repository's objects. Use it under the state lock. */
export class Store {
  /** About how much disk the contents that were added through this object take. */
  addedBytes = 0;

  constructor(private readonly checkout: Checkout) {}

  /** Keeps `content` and returns its id. */
  async put(content: Buffer, id = objectId(content)): Promise<string> {
    // A power cut can leave a file of the right name and the wrong size.
    if (Number((await inspect(this.#file(id)))?.size) === content.length) return id;
    const temp = join(this.checkout.state, "contents", `new-${randomUUID()}`);
    await writeFile(temp, content, { mode: 0o600 });
    await rename(temp, this.#file(id));
    this.addedBytes += content.length + BLOCK_BYTES;
    return id;
  }

  /** The content with this id, if it is here and whole. */
  async get(id: string): Promise<Buffer | undefined> {
    const content = await readBytes(this.#file(id));
    return content && objectId(content, id.length === 40 ? "sha1" : "sha256") === id ? content : undefined;
  }

  /** The contents of blobs, from here or else from the repository. Missing and oversized ones are left out. */
  async getBlobs(ids: Iterable<string>): Promise<Map<string, Buffer>> {
    const wanted = [...new Set(ids)];
    const blobs = await readBlobs(this.checkout, wanted);
    await mapFiles(wanted, async (id) => {
      const content = blobs.get(id) ?? (await this.get(id));
      if (content) blobs.set(id, content);
    });
    return blobs;
  }

  /** Copies blobs from the repository, where `git gc` may soon remove them. */
  async keepBlobs(ids: string[]): Promise<void> {
    const missing = await mapFiles(ids, async (id) => ((await inspect(this.#file(id))) ? [] : [id]));
    await mapFiles(await readBlobs(this.checkout, missing.flat()), ([id, content]) => this.put(content, id));
  }

  #file(id: string): string {
    return join(this.checkout.state, "contents", id);
  }
}
