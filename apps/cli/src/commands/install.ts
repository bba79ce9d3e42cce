import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Host } from "../hooks/host.js";
import { hostNamed } from "../hooks/hosts.js";
import { hookCommand } from "../install/hook-command.js";
import { addHooks, removeHooks, sameHooks } from "../install/merge.js";
import { forgetOriginal, keepOriginal, recallOriginal } from "../install/original.js";
import { UnreadableSettings } from "../install/parse-settings.js";
import {
  readSettingsFile,
  removeHostFolder,
  type SettingsFile,
  writeSettingsFile,
} from "../install/settings-file.js";
import { existingFolder } from "../terminal/folder.js";
import { type JsonOption, listing, report } from "../terminal/output.js";

/** The options of `handrail uninstall`. */
interface SettingsOptions extends JsonOption {
  global?: boolean;
  file?: string;
  dryRun?: boolean;
}

/** `handrail install`: adds our hooks to a host's settings, in place of any older ones. */
export async function install(
  name: string,
  options: SettingsOptions & { protect?: string[] },
): Promise<number> {
  const host = hostNamed(name);
  const protect = await Promise.all((options.protect ?? []).map((dir) => existingFolder("--protect", dir)));
  return withSettings(host, options, async (file) => {
    const original = await withoutHooks(file, host);
    const text = addHooks(original ?? "", host.settings, hookCommand(name, protect));
    const changed = !sameHooks(file.text ?? "", text);
    if (changed && options.dryRun) return preview(file, text, options);
    if (changed) {
      await keepOriginal(file.path, original, removeHooks(text, host.settings));
      await writeSettingsFile(file, text);
    }
    const { nextStep } = host.settings;
    report(options, { status: changed ? "installed" : "unchanged", file: file.path, protect, nextStep }, [
      `${changed ? "Added the hooks" : "The hooks are already there"} for ${host.title}: ${file.path}`,
      ...listing("They block git commands that would rewrite:", protect),
      ...(protect.length === 0
        ? ["They record edits and block nothing; --protect DIR guards a checkout."]
        : []),
      nextStep,
    ]);
  });
}

/** `handrail uninstall`: takes our hooks out again. */
export function uninstall(name: string, options: SettingsOptions): Promise<number> {
  const host = hostNamed(name);
  return withSettings(host, options, async (file) => {
    const text = await withoutHooks(file, host);
    if (text === file.text) {
      return report(options, { status: "unchanged", file: file.path }, [
        `No hooks of ours are in ${file.path}`,
      ]);
    }
    if (options.dryRun) return preview(file, text, options);
    await writeSettingsFile(file, text);
    await removeHostFolder(file, host.settings.file);
    await forgetOriginal(file.path);
    report(options, { status: "removed", file: file.path }, [
      `Removed the hooks for ${host.title}: ${file.path}`,
    ]);
  });
}

async function withSettings(
  host: Host,
  options: SettingsOptions,
  action: (file: SettingsFile) => Promise<void>,
): Promise<number> {
  const path = resolve(options.file ?? join(options.global ? homedir() : ".", host.settings.file));
  try {
    await action(await readSettingsFile(path));
    return 0;
  } catch (cause) {
    if (!(cause instanceof UnreadableSettings)) throw cause;
    throw new Error(`${path} ${cause.message}. It was left as it is; mend it and try again.`, { cause });
  }
}

async function withoutHooks({ path, text }: SettingsFile, host: Host): Promise<string | null> {
  const stripped = text === null ? null : removeHooks(text, host.settings);
  const original = await recallOriginal(path, stripped);
  return stripped === text ? text : original;
}

function preview({ path }: SettingsFile, text: string | null, options: JsonOption): void {
  const lines = text === null ? [`Would remove ${path}`] : [`Would write ${path}:`, text.trimEnd()];
  report(options, { status: "dry-run", file: path, text }, lines);
}
