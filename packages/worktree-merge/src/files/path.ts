import { isUtf8 } from "node:buffer";
import type { BigIntStats } from "node:fs";
import { lstat } from "node:fs/promises";
import { unlessMissing } from "@handrail/basics";

/** A path below a root, with `/` between its parts. A name that is not UTF-8 needs a Buffer. */
export type FilePath = string | Buffer;

const FORBIDDEN_PART = /^(|\.|\.\.|\.git)$|\0/i;

/** The path as one character a byte, which can be split and compared whatever its encoding. */
export function toKey(path: FilePath): string {
  const key = Buffer.from(path).toString("latin1");
  if (key.split(process.platform === "win32" ? /[/\\]/ : "/").some((part) => FORBIDDEN_PART.test(part))) {
    throw new RangeError(
      `path must lie below the root and outside .git, got ${JSON.stringify(String(path))}.`,
    );
  }
  return key;
}

/** What to hand to the file system for a key. On Windows, only a string may be a long path. */
export function locate(root: string, key: string): FilePath {
  const bytes = Buffer.concat([Buffer.from(`${root}/`), Buffer.from(key, "latin1")]);
  return isUtf8(bytes) ? bytes.toString() : bytes;
}

/** The folders above a key, outermost first. */
export function parentsOf(key: string): string[] {
  return [...key.matchAll(/\//g)].map(({ index }) => key.slice(0, index));
}

/** What is at a key, without following a link there or above it. */
export async function inspect(root: string, key: string): Promise<BigIntStats | undefined> {
  for (const parent of parentsOf(key)) {
    if (!(await lstatIfPresent(locate(root, parent)))?.isDirectory()) return undefined;
  }
  return lstatIfPresent(locate(root, key));
}

function lstatIfPresent(location: FilePath): Promise<BigIntStats | undefined> {
  return unlessMissing(lstat(location, { bigint: true }));
}
