import { linux } from "./linux.js";
import { macos } from "./macos.js";
import type { Platform } from "./types.js";
import { windows } from "./windows.js";

const PLATFORMS: Partial<Record<NodeJS.Platform, Platform>> = { linux, android: linux, win32: windows };

/** This machine's way to list and end processes. The BSDs have the `ps` of macOS. */
export const platform: Platform = PLATFORMS[process.platform] ?? macos;
