import { open, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { FileSnapshotStore } from "@handrail/session-store";
import { tmpWorkspace } from "@handrail/testkit";
import { medians, type Row, type Suite, scaled, sizeOf, time } from "../measure.js";

interface Message {
  role: string;
  content: string;
}

const TEXT = 'const answer = compute("value", 42); // A line of code, as a tool might return it.\n'.repeat(
  23,
);
const BATCH = 5000;

/** A message of about 2 KB. */
function message(index: number): Message {
  return { role: index % 2 ? "assistant" : "user", content: `${index} ${TEXT}` };
}

function newStore(): FileSnapshotStore<Message> {
  return new FileSnapshotStore(tmpWorkspace("sessions"), { autoGitignore: false });
}

async function fill(store: FileSnapshotStore<Message>, id: string, count: number): Promise<void> {
  for (let start = 0; start < count; start += BATCH) {
    const length = Math.min(BATCH, count - start);
    await store.append(
      id,
      Array.from({ length }, (_, index) => message(start + index)),
    );
  }
}

/** Samples of 50 appends each, so that the occasional checkpoint is counted. */
function meanOf(append: (message: Message) => Promise<unknown>): () => Promise<number> {
  const messages = Array.from({ length: 50 }, (_, index) => message(index));
  return async () => {
    const total = await time(async () => {
      for (const each of messages) await append(each);
    });
    return total / messages.length;
  };
}

async function* appending(store: FileSnapshotStore<Message>, id: string, count: number): AsyncIterable<Row> {
  const [long, short] = [await store.open(id), await store.open("short")];
  const file = await open(join(store.rootDir, "bare"), "a");
  const ms = await medians(15, {
    long: meanOf((each) => long.append([each])),
    short: meanOf((each) => short.append([each])),
    bare: meanOf((each) => file.write(`${JSON.stringify(each)}\n`).then(() => file.datasync())),
  });
  await Promise.all([long.close(), short.close(), file.close()]);
  const row = { name: "leased append", size: sizeOf(count, "messages"), unit: "ms", ours: ms.long } as const;
  yield { ...row, baseline: { name: "write + fdatasync", value: ms.bare }, target: { ratio: 1.5 } };
  yield { ...row, baseline: { name: "append to a new session", value: ms.short } };
}

async function loading(store: FileSnapshotStore<Message>, id: string, count: number): Promise<Row> {
  const path = join(store.sessionsDir, `${id}.jsonl`);
  const ms = await medians(5, {
    ours: () => time(() => store.load(id)),
    bare: () => time(() => parseLines(path)),
  });
  const baseline = { name: "readFile + JSON.parse", value: ms.bare };
  return {
    name: "load",
    size: sizeOf(count, "messages"),
    unit: "ms",
    ours: ms.ours,
    baseline,
    target: { ratio: 1.3 },
  };
}

async function parseLines(path: string): Promise<unknown[]> {
  const lines = (await readFile(path, "utf8")).trimEnd().split("\n");
  return lines.map((line) => JSON.parse(line));
}

async function bytesOnDisk(turns: number): Promise<Row> {
  const store = newStore();
  const lease = await store.open("chat");
  const meta = { title: "A session", systemPrompt: TEXT };
  const messages: Message[] = [];
  for (let turn = 0; turn < turns; turn++) {
    messages.push(message(turn));
    await lease.save({ messages, meta });
  }
  await lease.close();
  const { size } = await stat(join(store.sessionsDir, "chat.jsonl"));
  return {
    name: "bytes on disk, saving after each message",
    size: sizeOf(turns, "messages"),
    unit: "MB",
    ours: size / 1e6,
    baseline: { name: "payload", value: JSON.stringify({ messages, meta }).length / 1e6 },
    target: { ratio: 1.1 },
  };
}

export const suite: Suite = async function* (scale) {
  const store = newStore();
  // The baseline reads the file into one string, which cannot hold more than about 250,000 messages.
  const [small, large] = [scaled(5000, scale), Math.min(scaled(50_000, scale), 200_000)];
  await fill(store, "small", small);
  await fill(store, "large", large);
  yield await loading(store, "small", small);
  yield await loading(store, "large", large);
  yield* appending(store, "large", large);
  // Each save compares the whole history, so the time grows with the square of this.
  yield await bytesOnDisk(Math.min(scaled(500, scale), 1500));
};
