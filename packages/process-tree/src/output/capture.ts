import { constants } from "node:buffer";
import type { Socket } from "node:net";
import type { Readable } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import type { RunPlan } from "../arguments/run-plan.js";
import type { Encoding, Output, StreamName } from "../types.js";
import { CappedBytes } from "./capped-bytes.js";
import { joinEnds } from "./join-ends.js";

/** Reads one of a child's streams to its end, keeping what the cap allows and telling the caller's callbacks. */
export class Capture<E extends Encoding> {
  readonly #name: StreamName;
  readonly #plan: RunPlan<E>;
  readonly #onCallbackError: (error: unknown) => void;
  readonly #kept: CappedBytes;
  readonly #decoder = new StringDecoder();
  #stream?: Readable;
  /** Settles when nobody holds the other end of the pipe. */
  closed: Promise<void> = Promise.resolve();

  constructor(name: StreamName, plan: RunPlan<E>, onCallbackError: (error: unknown) => void) {
    this.#name = name;
    this.#plan = plan;
    this.#onCallbackError = onCallbackError;
    const longest = plan.encoding === "buffer" ? constants.MAX_LENGTH : constants.MAX_STRING_LENGTH;
    this.#kept = new CappedBytes(Math.min(plan.maxOutputBytes, longest));
  }

  get bytesRead(): number {
    return this.#kept.total;
  }

  get truncated(): boolean {
    return this.#kept.truncated;
  }

  /** Starts reading. A chunk that `intercept` takes is not the child's and is left out. */
  attach(stream: Readable | null, intercept?: (chunk: Buffer) => boolean): void {
    if (!stream) return;
    this.#stream = stream;
    this.closed = new Promise((resolve) => stream.once("close", resolve));
    // A reset pipe closes like any other, and what was read before stays valid.
    stream.on("error", () => {});
    stream.on("data", (chunk: Buffer) => intercept?.(chunk) || this.#add(chunk)).resume();
  }

  /** Stops reading and returns what was kept. The pipe is still drained, so a kept daemon can write to it. */
  finish(): Output<E> {
    if (this.#stream?.destroyed === false)
      (this.#stream as Socket).removeAllListeners("data").resume().unref();
    this.#report(this.#decoder.end());
    const { head, tail } = this.#kept.read();
    if (this.#plan.encoding === "buffer")
      return (this.truncated ? Buffer.concat([head, tail]) : head) as Output<E>;
    return (this.truncated ? joinEnds(head, tail, this.bytesRead) : head.toString()) as Output<E>;
  }

  #add(chunk: Buffer): void {
    const { encoding, onOutput, onTruncated } = this.#plan;
    const wasTruncated = this.truncated;
    this.#kept.add(chunk);
    if (onOutput) this.#report(encoding === "buffer" ? chunk : this.#decoder.write(chunk));
    if (this.truncated && !wasTruncated) this.#call(() => onTruncated?.(this.#name));
  }

  #report(chunk: string | Buffer): void {
    if (chunk.length > 0) this.#call(() => this.#plan.onOutput?.(chunk as Output<E>, this.#name));
  }

  #call(callback: () => void): void {
    try {
      callback();
    } catch (error) {
      this.#onCallbackError(error);
    }
  }
}
