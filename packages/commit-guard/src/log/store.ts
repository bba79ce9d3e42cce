import { writeFile } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { hasCode } from "@handrail/basics";
import { readBlobs } from "@handrail/git-runner";
import type { Checkout } from "../checkout/checkout.js";
import { inspect, mapFiles, readBytes } from "../checkout/files.js";
import { objectId } from "../checkout/objects.js";

const BLOCK_BYTES = 4096;

const write = promisify(writeFile);

/** File contents by their git id, kept apart from the repository's objects. Use it under the log's lock. */
export class Store {
  #addedBytes = 0;
  readonly #written = new Map<string, Promise<void>>();
  readonly #folder: string;

  constructor(private readonly checkout: Checkout) {
    this.#folder = join(checkout.state, "contents");
  }

  /** About how much disk has been filled through this object since this was last asked. */
  takeAddedBytes(): number {
    const bytes = this.#addedBytes;
    this.#addedBytes = 0;
    return bytes;
  }

  /** Keeps `content` and returns its id. */
  async put(content: Buffer, id = objectId(content)): Promise<string> {
    const written = this.#written.get(id) ?? this.#write(id, content);
    this.#written.set(id, written);
    await written;
    return id;
  }

  /** The content with this id, if it is here and whole. */
  async get(id: string): Promise<Buffer | undefined> {
    const content = await readBytes(`${this.#folder}/${id}`);
    return content && objectId(content, id) === id ? content : undefined;
  }

  /** The size of the content with this id, if it is here. */
  async sizeOf(id: string): Promise<number | undefined> {
    const stats = await inspect(`${this.#folder}/${id}`);
    return stats && Number(stats.size);
  }

  /** The contents of blobs, from the repository or else from here. Missing and oversized ones are left out. */
  async getBlobs(ids: Iterable<string>): Promise<Map<string, Buffer>> {
    const wanted = [...new Set(ids)];
    const blobs = await readBlobs(this.checkout.git, wanted, { maxBytes: this.checkout.maxFileBytes });
    await mapFiles(
      wanted.filter((id) => !blobs.has(id)),
      async (id) => {
        const content = await this.get(id);
        if (content) blobs.set(id, content);
      },
    );
    return blobs;
  }

  /** Copies blobs from the repository, where `git gc` may soon remove them. */
  async keepBlobs(ids: string[]): Promise<void> {
    const missing = await mapFiles(ids, async (id) => ((await this.sizeOf(id)) === undefined ? [id] : []));
    await mapFiles(await this.getBlobs(missing.flat()), ([id, content]) => this.put(content, id));
  }

  async #write(id: string, content: Buffer): Promise<void> {
    const file = `${this.#folder}/${id}`;
    try {
      await write(file, content, { mode: 0o600, flag: "wx" });
    } catch (error) {
      if (!hasCode(error, "EEXIST")) throw error;
      // A kill or a full disk can leave a file of the right name and the wrong size. No entry refers to it yet.
      if ((await this.sizeOf(id)) === content.length) return;
      await write(file, content);
    }
    this.#addedBytes += content.length + BLOCK_BYTES;
  }
}
