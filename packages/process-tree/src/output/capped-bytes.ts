/** Keeps the first and the last bytes of a stream of any length, in bounded memory. */
export class CappedBytes {
  readonly #cap: number;
  #chunks: Buffer[] = [];
  #total = 0;
  #ends?: { head: Buffer; ring: Buffer; next: number };

  constructor(cap: number) {
    this.#cap = cap;
  }

  /** How many bytes have been added, kept or not. */
  get total(): number {
    return this.#total;
  }

  get truncated(): boolean {
    return this.#total > this.#cap;
  }

  add(chunk: Buffer): void {
    this.#total += chunk.length;
    if (this.#ends) {
      this.#addToTail(chunk);
      return;
    }
    this.#chunks.push(chunk);
    if (!this.truncated) return;
    const all = Buffer.concat(this.#chunks.splice(0));
    const head = Buffer.from(all.subarray(0, Math.ceil(this.#cap / 2)));
    this.#ends = { head, ring: Buffer.from(all.subarray(all.length - (this.#cap - head.length))), next: 0 };
  }

  /** What was kept. Until the cap is passed, all of it is in `head`. */
  read(): { head: Buffer; tail: Buffer } {
    if (!this.#ends) return { head: Buffer.concat(this.#chunks), tail: Buffer.alloc(0) };
    const { head, ring, next } = this.#ends;
    return { head, tail: Buffer.concat([ring.subarray(next), ring.subarray(0, next)]) };
  }

  #addToTail(chunk: Buffer): void {
    const ends = this.#ends;
    if (!ends?.ring.length) return;
    const kept = chunk.subarray(Math.max(0, chunk.length - ends.ring.length));
    const copied = kept.copy(ends.ring, ends.next);
    kept.copy(ends.ring, 0, copied);
    ends.next = (ends.next + kept.length) % ends.ring.length;
  }
}
