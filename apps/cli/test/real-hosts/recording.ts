import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { writeFiles } from "@handrail/testkit";
import { BIN } from "../handrail.js";
import type { World } from "./world.js";

const FIXTURES = fileURLToPath(new URL("../fixtures/hosts", import.meta.url));

/** A `handrail` that keeps each hook's input and output, with the checkout's text files at that moment. */
export function recordingScript({ dir, repo }: World): string {
  const handrail = `'${process.execPath}' '${BIN}' "$@"`;
  return `#!/bin/sh
[ "$1" = hook ] || exec ${handrail}
to='${dir}'/events/$(date +%s%N); mkdir -p "$to/files/sub"
(cd '${repo.dir}' && cp --parents *.txt sub/*.txt "$to/files")
tee "$to/input" | ${handrail} > "$to/output"; code=$?
cat "$to/output"; exit $code
`;
}

/** With `--record`, stores what the hooks were sent as a fixture of `npm test`, without this machine's paths. */
export function keepAsFixture({ name, dir, repo }: World, scenario: string): void {
  if (!process.env.HOSTS_RECORD) return;
  const known = new Map<string, string>();
  const lines = readdirSync(join(dir, "events"))
    .sort()
    .map((event) => {
      const read = (path: string): string => readFileSync(join(dir, "events", event, path), "utf8");
      const paths = readdirSync(join(dir, "events", event, "files"), { recursive: true, encoding: "utf8" });
      const files = paths
        .filter((path) => path.endsWith(".txt"))
        .map((path) => [path, read(`files/${path}`)] as const);
      const written = known.size === 0 ? [] : files.filter(([path, text]) => known.get(path) !== text);
      for (const [path, text] of files) known.set(path, text);
      const refused = /"(deny|refusal)"/.test(read("output")) || undefined;
      return `${JSON.stringify({ written: Object.fromEntries(written), payload: JSON.parse(read("input")), refused })}\n`;
    });
  // Hosts also make folder names out of the checkout's path.
  const inName = new RegExp(repo.dir.replace(/[^a-z0-9]/gi, "-"), "gi");
  const text = lines
    .join("")
    .replaceAll(repo.dir, "{repo}")
    .replaceAll(dir, "/elsewhere")
    .replace(inName, "repo");
  writeFiles(FIXTURES, { [`${name}/${scenario}.jsonl`]: text });
}
