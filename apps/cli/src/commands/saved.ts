import { stat } from "node:fs/promises";
import { dirname } from "node:path";
import { parseArgs } from "node:util";
import { realPath, unlessMissing } from "@handrail/basics";
import { GitCommitGuard } from "@handrail/commit-guard";
import { writeOnce } from "../terminal/descriptors.js";
import { UsageError } from "../terminal/failure.js";

/** `handrail saved`: notes that the person saved these files. An editor calls it at every save, so it is silent. */
export async function saved(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { json: { type: "boolean" } },
  });
  if (positionals.length === 0)
    throw new UsageError("saved takes the files that you saved: handrail saved PATH…");
  const files = [];
  for (const given of positionals) {
    // An editor writes through a link, whose target may lie in another checkout.
    const path = await realPath(given);
    if (!(await unlessMissing(stat(path)))?.isFile()) throw new UsageError(`${path} is not a file.`);
    files.push({ path, ...(await new GitCommitGuard(dirname(path)).saved(path)) });
  }
  if (values.json) await writeOnce(`${JSON.stringify({ files })}\n`);
  return 0;
}
