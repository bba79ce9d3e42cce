import { tmpWorkspace } from "@handrail/testkit";
import { debianPackages } from "../src/machines/install.js";
import { changedLinux } from "../src/machines/namespaces.js";
import { type Machine, testOn } from "../src/suite.js";

const REPLACE_PROGRAMS = `mkdir "$PROGRAMS/debian" "$PROGRAMS/bin"
mount --bind /usr/bin "$PROGRAMS/debian"
cp /usr/bin/busybox "$PROGRAMS/bin"
for name in $(busybox --list); do [ "$name" = busybox ] || ln -s busybox "$PROGRAMS/bin/$name"; done
for name in git node npm; do [ ! -e "/usr/bin/$name" ] || ln -s "$(readlink -f "/usr/bin/$name" | sed "s|^/usr/bin|$PROGRAMS/debian|")" "$PROGRAMS/bin/$name"; done
mount --bind "$PROGRAMS/bin" /usr/bin
[ ! -e /bin/bash ] && [ /bin/sh -ef /usr/bin/busybox ] || { echo "/bin is not a link to /usr/bin here." >&2; exit 1; }`;

/** As on Alpine, /bin holds BusyBox, git and Node: no bash and no prlimit. */
async function busybox(): Promise<Machine> {
  await debianPackages("busybox");
  return changedLinux(REPLACE_PROGRAMS, { PROGRAMS: tmpWorkspace("busybox") });
}

testOn("BusyBox", busybox, ["processes", "escapes", "background", "commandLine", "agent"]);
