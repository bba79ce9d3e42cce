import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { UsageError } from "./failure.js";

/** The absolute path of a folder that an option names. A mistyped one would otherwise protect nothing. */
export async function existingFolder(option: string, path: string): Promise<string> {
  const stats = await stat(path).catch((cause: NodeJS.ErrnoException) => {
    throw new UsageError(`${option} names ${resolve(path)}, which cannot be opened (${cause.code}).`, {
      cause,
    });
  });
  if (!stats.isDirectory()) throw new UsageError(`${option} names ${resolve(path)}, which is not a folder.`);
  return resolve(path);
}
