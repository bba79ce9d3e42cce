import { constants, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "@handrail/basics";
import { JsonlLog } from "@handrail/durable-file";
import type { JournalEvent, RunEvent, StoredEvent } from "./events.js";
import { loadJournal } from "./load.js";
import { isSettled, type Run } from "./run.js";
import { JournalState } from "./state.js";

const HEADER = { format: "handrail-runs", version: 1 };

/** The record of runs and schedules that all hosts of one state directory share. */
export class Journal {
  /** As of the latest {@link refresh} or {@link append}. A run is one object until it is settled. */
  readonly state = new JournalState();
  readonly #log: JsonlLog<StoredEvent>;
  readonly #onFault: (message: string) => void;
  /** Runs whose end is not in the file, which therefore cannot give them back. */
  readonly #unrecorded = new Set<string>();
  #offset = 0;
  #hasFolder = false;
  #reading: Promise<unknown> = Promise.resolve();
  #writing: Promise<unknown> = Promise.resolve();
  #nextRead: Promise<void> | undefined;
  #nextWrite: { events: StoredEvent[]; done: Promise<void> } | undefined;

  constructor(
    readonly dir: string,
    onFault: (message: string) => void,
  ) {
    this.#log = new JsonlLog(join(dir, "journal.jsonl"), HEADER);
    this.#onFault = onFault;
  }

  /** Reads what has been appended since the last time. Callers that arrive during a read share the next. */
  refresh(): Promise<void> {
    if (this.#nextRead) return this.#nextRead;
    const read = this.#reading.then(() => {
      this.#nextRead = undefined;
      return this.#read();
    });
    this.#nextRead = read;
    this.#reading = Promise.allSettled([read]);
    return read;
  }

  /** A run, also a settled one that {@link state} has dropped. */
  async find(runId: string): Promise<Run | undefined> {
    const run = this.state.runs.get(runId);
    return run || !this.state.hasForgotten
      ? run
      : (await this.allRuns()).find((each) => each.runId === runId);
  }

  /** Every run, oldest first. Loads the journal again if {@link state} has dropped any. */
  async allRuns(): Promise<Run[]> {
    if (!this.state.hasForgotten) return [...this.state.runs.values()];
    const held = new Map(this.state.runs);
    const replay = new JournalState();
    await loadJournal(this.#log, replay);
    const known = [...replay.runs].filter(([runId, run]) => held.has(runId) || isSettled(run));
    // The file gives the order, and a run that is still held stays the same object.
    return [...new Map([...known, ...held]).values()];
  }

  /** Resolves once the events are on disk and in {@link state}. Callers that arrive during a write share the next. */
  append(...events: JournalEvent[]): Promise<void> {
    if (!this.#nextWrite) {
      const batch: StoredEvent[] = [];
      const done = this.#writing.then(async () => {
        this.#nextWrite = undefined;
        await this.makeFolder();
        await this.#log.append(batch);
        await this.refresh();
      });
      this.#nextWrite = { events: batch, done };
      this.#writing = Promise.allSettled([done]);
    }
    for (const event of events) this.#nextWrite.events.push({ ...event, at: Date.now() });
    return this.#nextWrite.done;
  }

  /** Appends a run's last event. If that fails, this process still knows it; others will find the run interrupted. */
  async conclude(event: RunEvent): Promise<void> {
    try {
      await this.append(event);
    } catch (error) {
      this.#unrecorded.add(event.runId);
      this.state.fold({ ...event, at: Date.now() });
      this.#onFault(`Could not record the end of run ${event.runId}: ${messageOf(error)}`);
    }
  }

  /** Makes the journal's folder and hides it from git, since it may lie in a checkout. */
  async makeFolder(): Promise<void> {
    if (this.#hasFolder) return;
    await mkdir(this.dir, { recursive: true, mode: 0o700 });
    // Written over and never emptied, so that no `git status` sees it without its rule.
    await writeFile(join(this.dir, ".gitignore"), "*\n", {
      mode: 0o600,
      flag: constants.O_WRONLY | constants.O_CREAT,
    });
    this.#hasFolder = true;
  }

  async #read(): Promise<void> {
    const read = this.#offset === 0 ? await loadJournal(this.#log, this.state) : await this.#readOn();
    if (!read) return;
    this.#offset = read.end;
    if (read.damaged > 0) this.#onFault(`Skipped ${read.damaged} damaged line(s) in ${this.#log.path}.`);
  }

  async #readOn(): ReturnType<typeof loadJournal> {
    const contents = await this.#log.read({ from: this.#offset });
    if (!contents) return undefined;
    // Before the new events and not after, so that opening a journal and listing it reads the file once.
    if (contents.records.length > 0) this.state.forgetSettled(this.#unrecorded);
    for (const event of contents.records) this.state.fold(event);
    return { end: contents.end, damaged: contents.damaged.length };
  }
}
