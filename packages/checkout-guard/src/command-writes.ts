import { isWithin, toSystem } from "./disk/paths.js";
import { inspect } from "./inspect.js";
import { isExact } from "./model/text.js";
import type { CommandContext, CommandWrites, WritesOptions } from "./types.js";
import { WriteLog } from "./writes/log.js";

async function walk(
  command: string,
  context: WritesOptions,
  searches?: WriteLog["searches"],
): Promise<WriteLog> {
  const writes = new WriteLog(searches, context?.check ?? false);
  await inspect(
    command,
    context,
    async ({ kind }, { cwd }) => {
      if (kind === "unreadable" || kind === "limit") writes.widen("anything", cwd);
    },
    { writes, givesPaths: true },
  );
  if ([...writes.temporary.values()].includes("left")) writes.kind = "anything";
  return writes;
}

async function walkForWrites(command: string, context: WritesOptions): Promise<WriteLog> {
  const quick = await walk(command, context);
  if (!quick.missedTarget || !quick.skippedSearch) return quick;
  // The real order of a search is the disk's secret, so its files count only if the order makes no difference.
  const [rising, falling] = await Promise.all([
    walk(command, context, "rising"),
    walk(command, context, "falling"),
  ]);
  const agree =
    rising.paths.size === falling.paths.size && [...rising.paths].every((path) => falling.paths.has(path));
  return agree && rising.kind === falling.kind ? rising : quick;
}

/** Says what a shell command can write, without running any of it. When in doubt, that is "anything". */
export async function commandWrites(command: string, context: WritesOptions): Promise<CommandWrites> {
  const { kind, paths, named, late, isLong } = await walkForWrites(command, context);
  const others = [...named].filter((path) => !paths.has(path));
  const isLate = (path: string): boolean =>
    [...late].some((each) => isWithin(path, each) || isWithin(each, path));
  const early = isLong ? [...paths].filter((path) => !isLate(path)) : [];
  return {
    kind,
    paths: [...paths].map(toSystem).sort(),
    ...(early.length > 0 && { early: early.map(toSystem).sort() }),
    ...(others.length > 0 && { named: others.map(toSystem).sort() }),
  };
}

/** Where a shell command may write: its known targets, and each folder in which it runs a program with unknown ones. */
export async function commandFolders(command: string, context: CommandContext): Promise<string[]> {
  const { folders, paths } = await walkForWrites(command, context);
  const known = [...folders].map((folder) => (isExact(folder) ? folder : context.cwd));
  return [...new Set([...known, ...paths].map(toSystem))];
}
