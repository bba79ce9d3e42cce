import { agent } from "./agent.js";
import { background } from "./background.js";
import { commandLine } from "./command-line.js";
import { commits } from "./commits.js";
import { escapes, hiddenTags, noListing } from "./escapes.js";
import { files } from "./files.js";
import { gitFeatures } from "./git-features.js";
import { ignoredCase } from "./ignored-case.js";
import { processes } from "./processes.js";
import { windows } from "./windows.js";
import { windowsPaths } from "./windows-paths.js";
import { wineListings } from "./wine-listings.js";

/** Every scenario, by group. A machine runs the groups that apply to it. */
export const GROUPS = {
  agent,
  background,
  commandLine,
  commits,
  escapes,
  files,
  gitFeatures,
  hiddenTags,
  ignoredCase,
  noListing,
  processes,
  windows,
  windowsPaths,
  wineListings,
};

/** The name of a group of scenarios. */
export type Group = keyof typeof GROUPS;

/** The groups that hold on every system. */
export const EVERYWHERE: Group[] = [
  "files",
  "processes",
  "commits",
  "gitFeatures",
  "background",
  "commandLine",
  "agent",
];
