import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { tmpWorkspace } from "./workspace.js";

export interface GitShim {
  /** A PATH on which `git` logs each call and then runs the real git. */
  PATH: string;
  /** The arguments of each call so far, joined by spaces. */
  calls(): string[];
}

/** Puts a logging `git` in front of the real one. `before` is shell code that runs first, with git's arguments. */
export function gitShim(before = ""): GitShim {
  const dir = tmpWorkspace("git-shim");
  const log = join(dir, "calls");
  const script = `#!/bin/sh
printf '%s\\0' "$*" >> "\${0%/*}/calls"
PATH=\${PATH#*"\${0%/*}":}
${before}
exec git "$@"
`;
  writeFileSync(join(dir, "git"), script, { mode: 0o755 });
  return {
    PATH: `${dir}${delimiter}${process.env.PATH}`,
    calls: () => (existsSync(log) ? readFileSync(log, "utf8").split("\0").slice(0, -1) : []),
  };
}
