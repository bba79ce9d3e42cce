import { join } from "node:path";
import { tmpWorkspace } from "@handrail/testkit";
import { debianPackages } from "../src/machines/install.js";
import { changedLinux } from "../src/machines/namespaces.js";
import { type Machine, testOn } from "../src/suite.js";

// Detaching a loop device that is in use only has it go with its last user.
const MOUNT = `mkdir "$PLATFORM_DISK"
truncate -s 256M "$IMAGE"
mkfs.exfat "$IMAGE"
device=$(losetup --find --show "$IMAGE")
mount.exfat-fuse "$device" "$PLATFORM_DISK" || failed=1
losetup --detach "$device"
[ -z "$failed" ]`;

/** Checkouts are on a disk that ignores case and has no links or modes. The temp folder is on one that has. */
async function exfat(): Promise<Machine> {
  await debianPackages("exfat-fuse", "exfatprogs");
  const dir = tmpWorkspace("exfat");
  return changedLinux(MOUNT, { IMAGE: join(dir, "image"), PLATFORM_DISK: join(dir, "disk") });
}

testOn("an exFAT image", exfat, ["files", "commits", "ignoredCase", "background", "commandLine"]);
