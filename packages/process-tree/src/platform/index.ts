import { linux } from "./linux.js";
import { psPlatform } from "./macos.js";
import type { Platform } from "./types.js";
import { windows } from "./windows.js";

const PLATFORMS: Partial<Record<NodeJS.Platform, Platform>> = {
  linux,
  android: linux,
  win32: windows,
  darwin: psPlatform("-E", { hidesSome: true }),
};

/** This machine's way to list and end processes. Any other system is taken for a BSD. */
export const platform: Platform = PLATFORMS[process.platform] ?? psPlatform("-e");
