import type { FileHandle } from "node:fs/promises";
import { tolerate } from "./errors.js";

/** Gives a new file the owner and group of the one that it replaces, as far as the system and the disk allow. */
export async function keepOwner(file: FileHandle, uid: number, gid: number): Promise<void> {
  // Only root may give a file away. A member of its group may still keep that, and so the other members' access.
  const changing = file.chown(uid, gid).catch(() => file.chown(-1, gid));
  await tolerate(changing, "EPERM", "EINVAL", "ENOTSUP", "ENOSYS");
}
