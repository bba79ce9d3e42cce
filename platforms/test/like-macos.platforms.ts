import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tmpWorkspace } from "@handrail/testkit";
import { changedLinux } from "../src/machines/namespaces.js";
import { type Machine, testOn } from "../src/suite.js";

// Linux's ps shows environments with `e`. This one shows them with -E, and only for Node.
const PS = `#!/bin/sh
case " $* " in *" -E "*) ;; *) exec "PROCPS" "$@" ;; esac
"PROCPS" $(echo "$@" | sed 's/-E/e/') | sed -E '/^.{40,70} [^ ]*node /!s/ [A-Za-z_]+=.*//'`;

/** Node takes itself for macOS's, and has only this `ps` to see processes with. */
function likeMacos(mode: number): Promise<Machine> {
  const dir = tmpWorkspace("macos");
  writeFileSync(join(dir, "ps"), PS.replaceAll("PROCPS", join(dir, "procps")), { mode });
  writeFileSync(join(dir, "darwin.cjs"), 'Object.defineProperty(process, "platform", { value: "darwin" });');
  const env = { DIR: dir, NODE_OPTIONS: `--require ${JSON.stringify(join(dir, "darwin.cjs"))}` };
  return changedLinux('cp /bin/ps "$DIR/procps"; mount --bind "$DIR/ps" /bin/ps', env);
}

testOn("a stand-in for macOS's ps", () => likeMacos(0o755), ["processes", "hiddenTags"]);
testOn("a ps that cannot start", () => likeMacos(0o644), ["noListing"]);
