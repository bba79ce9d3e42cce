import { homedir } from "node:os";

/** A path with the home folder for its leading `~`. No shell has expanded that of a value in the config file. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=$|\/)/, homedir);
}
