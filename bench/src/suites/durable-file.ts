import { open, rename, symlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { acquireLock, withLock, writeFileAtomic } from "@handrail/durable-file";
import { tmpWorkspace } from "@handrail/testkit";
import { medians, type Row, type Suite, scaled, sizeOf, time } from "../measure.js";

async function replaceByHand(path: string, data: Buffer): Promise<void> {
  const file = await open(`${path}.tmp`, "w");
  await file.writeFile(data);
  await file.sync();
  await file.close();
  await rename(`${path}.tmp`, path);
  const folder = await open(dirname(path), "r");
  await folder.sync();
  await folder.close();
}

async function atomicWrite(dir: string, bytes: number): Promise<Row> {
  const data = Buffer.alloc(bytes, "x");
  const ms = await medians(51, {
    ours: () => time(() => writeFileAtomic(join(dir, "ours"), data)),
    bare: () => time(() => replaceByHand(join(dir, "bare"), data)),
  });
  const baseline = { name: "write, sync, rename, sync", value: ms.bare };
  return { name: "atomic write", size: sizeOf(bytes, "bytes"), unit: "ms", ours: ms.ours, baseline };
}

async function freeLock(dir: string): Promise<Row> {
  const { ours } = await medians(201, { ours: () => time(() => withLock(join(dir, "free"), () => {})) });
  return { name: "take and release a free lock", size: "1 lock", unit: "ms", ours };
}

async function waiting(dir: string): Promise<Row> {
  const lock = await acquireLock(join(dir, "held"));
  // Under another spelling of the path, the waiter polls the disk as another process would.
  await symlink(".", join(dir, "alias"));
  const before = process.cpuUsage();
  const waiter = withLock(join(dir, "alias", "held"), () => {});
  await delay(3000);
  const { user, system } = process.cpuUsage(before);
  await lock.release();
  await waiter;
  return { name: "CPU used by waiting for a lock", size: "3 s", unit: "ms", ours: (user + system) / 1000 };
}

export const suite: Suite = async function* (scale) {
  const dir = tmpWorkspace("durable");
  yield await freeLock(dir);
  yield await waiting(dir);
  yield await atomicWrite(dir, scaled(20_000, scale));
};
