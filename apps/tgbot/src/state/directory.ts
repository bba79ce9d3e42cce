import { constants } from "node:fs";
import { lstat, mkdir, open } from "node:fs/promises";
import { SetupError } from "@handrail/agent-core/settings";
import { codeOf } from "@handrail/basics";

const ADVICE = "Set TGBOT_DIR to a folder of your own.";

/** Makes the state directory, for our eyes only. In a shared temp folder, anyone could have put something in its place. */
export async function claimStateDirectory(path: string): Promise<void> {
  const refuse = (why: string): SetupError => new SetupError(`The state directory ${path} ${why}. ${ADVICE}`);
  const failure = await mkdir(path, { recursive: true, mode: 0o700 }).then(() => undefined, codeOf);
  // Where nothing is found, mkdir's failure says why.
  const found = await lstat(path).catch(() => undefined);
  if (!found) throw refuse(`cannot be created (${failure})`);
  if (found.isSymbolicLink()) throw refuse("is a symlink");
  if (!found.isDirectory()) throw refuse("is not a folder");

  // Windows has no user ids, and gives each user a temp folder of their own.
  if (!process.getuid) return;
  if (found.uid !== process.getuid()) throw refuse("belongs to another user");
  // Root owns /tmp itself, and closing that would break the machine.
  if (found.mode & 0o002 && found.mode & 0o1000) throw refuse("is shared by all users");
  const folder = await open(path, constants.O_DIRECTORY | constants.O_NOFOLLOW);
  await folder.chmod(0o700).finally(() => folder.close());
}
