import { pathKey, type Spelling, spell } from "@handrail/basics";
import { addTo } from "../group.js";
import { inspect } from "./path.js";

/** Paths that differ under these rules differ on every disk. */
export const ANY_DISK: Spelling = { ignoresCase: true, composes: true };

/**
 * On a disk that ignores case, `README.md` also opens `Readme.md`. Where several keys lead to one file, only one holds
 * it: the spelling that the disk stores. This gives, for each of the others, the key that does.
 */
export async function findTwins(root: string, keys: readonly string[]): Promise<Map<string, string>> {
  const textOf = (key: string): string => Buffer.from(key, "latin1").toString();
  const groups = new Map<string, string[]>();
  for (const key of new Set(keys)) addTo(groups, pathKey(ANY_DISK, textOf(key)), key);
  const twins = new Map<string, string>();
  for (const group of [...groups.values()].filter(({ length }) => length > 1)) {
    const [stored, aliases]: [string[], string[]] = [[], []];
    for (const key of group) {
      if (!(await inspect(root, key))) continue;
      const isStored = (await spell(ANY_DISK, root, textOf(key))) === textOf(key).normalize("NFC");
      (isStored ? stored : aliases).push(key);
    }
    const holder = stored[0] ?? aliases.shift();
    for (const key of aliases) twins.set(key, holder ?? key);
  }
  return twins;
}
