import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { messageOf, stateFolder, unlessMissing } from "@handrail/basics";
import { decodeText } from "@handrail/basics/text";
import { withLock, writeFileAtomic } from "@handrail/durable-file";

const VERSION = 1;
const LONGEST_PROMPT = 16 * 1024;
const HISTORY_SIZE = 1000;

/** The prompts typed in one workspace, the latest first. It is kept outside the workspace, which may be shared. */
export class PromptHistory {
  readonly #path: string;
  #writing = Promise.resolve();
  #failed = false;

  constructor(
    workspace: string,
    private readonly warn: (text: string) => void,
  ) {
    const name = createHash("sha256").update(workspace).digest("hex").slice(0, 16);
    this.#path = stateFolder("prompts", `${name}.json`);
  }

  /** Never rejects. */
  async load(): Promise<string[]> {
    return (await this.#read().catch((error) => this.#giveUp(error))) ?? [];
  }

  /** Stores a prompt in the background. As in a shell, one that starts with a space is left out. */
  add(prompt: string): void {
    if (this.#failed || !/^\S/.test(prompt) || prompt.length > LONGEST_PROMPT) return;
    const write = async (): Promise<void> => {
      const prompts = [...new Set([prompt, ...(await this.#read())])].slice(0, HISTORY_SIZE);
      await writeFileAtomic(this.#path, JSON.stringify({ version: VERSION, prompts }), { mode: 0o600 });
    };
    this.#writing = this.#writing
      .then(() => withLock(this.#path, write))
      .catch((error) => this.#giveUp(error));
  }

  /** Waits for the writes under way. */
  close(): Promise<void> {
    return this.#writing;
  }

  async #read(): Promise<string[]> {
    const bytes = await unlessMissing(readFile(this.#path));
    if (!bytes) return [];
    const stored: { version?: unknown; prompts?: unknown } | null = JSON.parse(decodeText(bytes));
    if (stored?.version !== VERSION || !Array.isArray(stored.prompts))
      throw new Error("it was written by a newer release or another program.");
    return stored.prompts.filter((prompt) => typeof prompt === "string");
  }

  #giveUp(error: unknown): undefined {
    if (!this.#failed) this.warn(`Prompts are not kept for later runs in ${this.#path}: ${messageOf(error)}`);
    this.#failed = true;
  }
}
