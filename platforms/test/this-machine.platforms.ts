import { here } from "../src/machines/here.js";
import { EVERYWHERE, type Group } from "../src/scenarios/index.js";
import { testOn } from "../src/suite.js";

// On macOS and Windows this is the real thing. On Linux it is the control for the other machines.
const ALSO: Partial<Record<NodeJS.Platform, Group[]>> = {
  linux: ["escapes"],
  darwin: ["ignoredCase", "hiddenTags"],
  win32: ["ignoredCase", "windows", "windowsPaths"],
};

testOn(process.platform, async () => here(), [...EVERYWHERE, ...(ALSO[process.platform] ?? [])]);
