import { joinPath, toSystem } from "../disk/paths.js";
import type { GitCall } from "../git/call.js";
import { rewriteOptions } from "../git/verbs.js";
import { destinations } from "../programs/files.js";
import type { Evidence } from "../verdict/targets.js";
import type { CommandEffect } from "./types.js";

/** What removing, moving or copying a path does. One that the command has made itself holds nobody's work. */
export async function ofFile(
  { operation, path, destination }: { operation: string; path: string; destination?: string },
  { disk }: Evidence,
): Promise<CommandEffect[]> {
  const { entry, path: source } = await disk.find(path, false);
  if (entry.source !== source) return [];
  const to = destination && (await disk.find(destination)).path;
  const copy: CommandEffect[] = to
    ? [{ type: "copy", operation, path: toSystem(source), destination: toSystem(to) }]
    : [];
  return operation === "cp" || operation === "ln"
    ? copy
    : [...copy, { type: "remove", operation, path: toSystem(source) }];
}

/** `git mv` takes a file's uncommitted work along to its new name. */
export async function carriedBy(
  { verb, args, state }: GitCall,
  evidence: Evidence,
): Promise<CommandEffect[]> {
  const options = verb === "mv" ? rewriteOptions(verb, args) : undefined;
  const found: CommandEffect[] = [];
  for (const [source, destination] of options ? await destinations(options, state, evidence.disk) : [])
    found.push(
      ...(await ofFile({ operation: "cp", path: joinPath(state.cwd, source), destination }, evidence)),
    );
  return found;
}
