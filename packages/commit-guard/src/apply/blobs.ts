import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { GitObject } from "@handrail/git-runner";
import type { Content } from "../attribute/weave/content.js";
import { askGit, type Checkout } from "../checkout/checkout.js";
import { inspect, mapFiles } from "../checkout/files.js";
import { onDisk, quotePath } from "../checkout/paths.js";
import { stampOf } from "../observe/reader.js";
import { Refusal } from "./refusal.js";

/** Writes the planned contents to the repository, and returns a function that gives the entry for each. */
export async function writeBlobs(
  checkout: Checkout,
  contents: { path: string; content: Content | null }[],
  scratch: string,
): Promise<(content: Content | null) => GitObject | null> {
  const inMemory = new Map<string, Buffer>();
  const unread = new Map<string, string>();
  for (const { path, content } of contents) {
    if (content?.bytes) inMemory.set(content.id, content.bytes);
    else if (content?.size !== undefined) unread.set(path, content.id);
  }
  const temps = await mapFiles(inMemory, async ([id, bytes]) => {
    await writeFile(join(scratch, id), bytes, { mode: 0o600 });
    return join(scratch, id);
  });
  await hashFiles(checkout, temps, ["--no-filters"]);

  const ids = await hashFiles(checkout, [...unread.keys()], []);
  await mapFiles(unread, async ([path, stamp]) => {
    const stats = await inspect(onDisk(checkout.root, path));
    if (!stats || stampOf(stats) !== stamp)
      throw new Refusal(`${path} changed while it was being read. Commit again.`);
  });
  const idOfStamp = new Map([...unread.values()].map((stamp, index) => [stamp, ids[index]]));
  return (content) => content && { mode: content.mode, id: idOfStamp.get(content.id) ?? content.id };
}

async function hashFiles(checkout: Checkout, paths: string[], options: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const input = paths.map((path) => `${quotePath(path)}\n`).join("");
  return (await askGit(checkout, ["hash-object", "-w", "--stdin-paths", ...options], { input })).split("\n");
}
