import { mkdtempSync, readFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onCleanUp } from "@handrail/testkit";
import type { Machine } from "../suite.js";
import { CACHE, debianPackages, setUp } from "./install.js";
import { isolate } from "./namespaces.js";

const HOME = join(CACHE, "wine");
const WINE = {
  HOME,
  USER: "root",
  LC_ALL: "C.UTF-8",
  WINEPREFIX: join(HOME, "prefix"),
  WINEDEBUG: "-all",
  WINEDLLOVERRIDES: "mscoree,mshtml=;taskkill.exe,powershell.exe=n",
  // As after Git's installer, bash is not on it.
  WINEPATH: "C:\\node;C:\\Git\\mingw64\\bin",
  PLATFORM_WINE: "1",
};

/** Node and git for Windows, under Wine. */
export async function wine(): Promise<Machine> {
  await debianPackages("wine", "wine64", "gcc-mingw-w64-x86-64-win32", "libz-mingw-w64-dev", "make");
  await setUp("bash", fileURLToPath(new URL("../../wine/set-up.sh", import.meta.url)), HOME);
  const folder = mkdtempSync(join(WINE.WINEPREFIX, "drive_c", "handrail-"));
  onCleanUp(() => rm(folder, { recursive: true, force: true }));
  const enter = await isolate("wineserver --persistent; wine wineboot >/dev/null 2>&1", WINE);
  // Node for Windows cannot write to a pipe of Linux's.
  const toFiles = 'cd "$0" && exec wine node "$@" </dev/null >stdout 2>stderr';
  return {
    folder,
    async runNode(file, args) {
      const ended = await enter(["sh", "-c", toFiles, folder, `C:\\${basename(folder)}\\${file}`, ...args]);
      const read = (name: string): string => readFileSync(join(folder, name), "utf8");
      return { ...ended, stdout: read("stdout"), stderr: read("stderr") };
    },
  };
}
