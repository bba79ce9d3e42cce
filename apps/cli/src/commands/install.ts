import { type DryRun, installHooks, type PlaceOptions, packPlugins, uninstallHooks } from "@handrail/hosts";
import { hostName } from "../hooks/host-name.js";
import { BIN } from "../start/bin.js";
import { existingFolder } from "../terminal/folder.js";
import { type JsonOption, listing, report } from "../terminal/output.js";

type SettingsOptions = JsonOption & Pick<PlaceOptions, "global" | "file" | "dryRun">;

/** `handrail install`: adds our hooks to a host's settings, in place of any older ones. */
export async function install(
  name: string,
  options: SettingsOptions & { protect?: string[]; recordOnly?: boolean },
): Promise<number> {
  const host = hostName(name);
  const protect = await Promise.all((options.protect ?? []).map((dir) => existingFolder("--protect", dir)));
  const result = await installHooks(host, { ...options, script: BIN, protectedRoots: protect });
  if (result.status === "dry-run") return preview(result, options);
  const { status, file, title, nextStep, warnings } = result;
  report(options, { status, file, protect, nextStep, ...(warnings.length > 0 && { warnings }) }, [
    `${status === "installed" ? "Added the hooks" : "The hooks are already there"} for ${title}: ${file}`,
    options.recordOnly
      ? "They record its edits, and refuse nothing."
      : "They record its edits, and refuse commands that would commit or destroy your work.",
    ...listing("They block all git commands that would rewrite:", protect),
    ...warnings,
    nextStep,
  ]);
  return 0;
}

/** `handrail uninstall`: takes our hooks out again. */
export async function uninstall(name: string, options: SettingsOptions): Promise<number> {
  const result = await uninstallHooks(hostName(name), options);
  if (result.status === "dry-run") return preview(result, options);
  const { status, file, files, title } = result;
  const removed = files.map((each) => `Removed the hooks for ${title}: ${each}`);
  report(options, { status, file }, status === "removed" ? removed : [`No hooks of ours are in ${file}`]);
  return 0;
}

/** `handrail plugins`: packs the plugins, and says how each host installs its own. */
export async function plugins(folder: string, options: JsonOption): Promise<number> {
  const packed = await packPlugins(folder, { script: BIN });
  const [marketplace, extension] = [packed.marketplace, packed.extension].map((path) => JSON.stringify(path));
  report(options, packed, [
    ...listing("For Claude Code:", [
      `claude plugin marketplace add ${marketplace}`,
      "claude plugin install handrail@handrail",
    ]),
    ...listing("For Codex:", [
      `codex plugin marketplace add ${marketplace}`,
      "codex plugin add handrail@handrail",
    ]),
    ...listing("For Gemini CLI:", [`gemini extensions install ${extension}`]),
  ]);
  return 0;
}

function preview(result: DryRun, options: JsonOption): number {
  const { file, text } = result;
  report(
    options,
    result,
    text === null ? [`Would remove ${file}`] : [`Would write ${file}:`, text.trimEnd()],
  );
  return 0;
}
