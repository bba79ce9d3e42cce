import { fault } from "@handrail/basics";
import type { HostSettings } from "../hosts/host.js";
import { addHooks, removeHooks, sameHooks } from "./merge.js";
import { commandOfModule, moduleText } from "./module.js";
import { recallOriginal } from "./original.js";
import { UnreadableSettings } from "./parse-settings.js";
import type { Place } from "./places.js";
import { readSettingsFile, type SettingsFile } from "./settings-file.js";

/** What a settings file is to hold. */
export interface Change {
  file: SettingsFile;
  /** Null for no file. */
  text: string | null;
  /** Its text from before our hooks, and what taking them out of `text` gives. */
  original: string | null;
  stripped: string | null;
}

/** The change that leaves a file with hooks that run `command` or, without one, with none of ours. */
export async function planChange(
  place: Place,
  hooks: HostSettings["hooks"],
  command?: string,
): Promise<Change> {
  try {
    const file = await readSettingsFile(place.path);
    if ("body" in hooks) {
      const isOurs = file.text === null || commandOfModule(file.text) !== undefined;
      if (!isOurs && command) throw new UnreadableSettings("was not written by Handrail");
      const original = isOurs ? null : file.text;
      return { file, text: command ? moduleText(hooks, command) : original, original, stripped: original };
    }
    const without = file.text === null ? null : removeHooks(file.text, hooks, place.within);
    const recalled = await recallOriginal(file.path, without);
    const original = without === file.text ? without : recalled;
    if (!command) return { file, text: original, original, stripped: original };
    const added = addHooks(original ?? "", hooks, command);
    const text = sameHooks(file.text ?? "", added) ? file.text : added;
    return { file, text, original, stripped: removeHooks(added, hooks, place.within) };
  } catch (cause) {
    if (!(cause instanceof UnreadableSettings)) throw cause;
    const message = `${place.path} ${cause.message}. It was left as it is; mend it and try again.`;
    throw fault("SETTINGS_UNREADABLE", message, cause);
  }
}
