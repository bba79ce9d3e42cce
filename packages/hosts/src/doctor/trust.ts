import { createHash } from "node:crypto";
import { dirname, join } from "node:path";
import { findCheckout, isInside } from "@handrail/basics";
import { getNodeValue } from "jsonc-parser";
import { list, object, type Payload } from "../events/payload.js";
import type { Host } from "../hosts/host.js";
import type { FoundHook } from "../install/merge.js";
import { PLUGIN_HOOKS, PLUGIN_ID } from "../plugins/files.js";
import type { Install } from "./find-installs.js";
import { readJson, readToml } from "./read-config.js";

/** Says why a host would skip these hooks, from its own files in `home`. Undefined if it would run them. */
type Objection = (install: Install, home: string, cwd: string) => Promise<string | undefined>;

const OBJECTIONS: Record<string, Objection> = {
  claude: (_, home, cwd) =>
    switchedOff([
      join(home, "settings.json"),
      join(cwd, ".claude/settings.json"),
      join(cwd, ".claude/settings.local.json"),
    ]),
  qwen: (_, home, cwd) => switchedOff([join(home, "settings.json"), join(cwd, ".qwen/settings.json")]),
  async codex(install, home, cwd) {
    const config = await readToml(join(home, "config.toml"));
    if (object(config.features).hooks === false)
      return "Hooks are switched off under [features] in its config.toml.";
    const checkout = await findCheckout(cwd);
    const folders = [cwd, install.folder, checkout?.root, checkout && dirname(checkout.commonDir)];
    const isTrusted = folders.some(
      (folder) => object(object(config.projects)[folder ?? ""]).trust_level === "trusted",
    );
    if (install.scope === "project" && !isTrusted) return untrustedFolder("Codex");
    const source = install.scope === "plugin" ? `${PLUGIN_ID}:${PLUGIN_HOOKS.codex}` : install.file;
    const skipped = install.hooks.filter(
      (hook) => !codexTrusts(object(object(config.hooks).state), source, hook),
    );
    if (skipped.length === 0) return undefined;
    return `Codex skips ${skipped.map(({ event }) => event).join(", ")} without a word. Start it, open /hooks and trust them.`;
  },
  async gemini({ scope }, home, cwd) {
    const settings = await readJson(join(home, "settings.json"));
    if (object(settings.hooksConfig).enabled === false)
      return "hooksConfig.enabled is false in its settings.";
    if (scope !== "project" || object(object(settings.security).folderTrust).enabled === false)
      return undefined;
    const rules = Object.entries(await readJson(join(home, "trustedFolders.json")))
      .filter(([path, rule]) => isInside(rule === "TRUST_PARENT" ? dirname(path) : path, cwd))
      .sort(([first], [second]) => second.length - first.length);
    return rules[0] && rules[0][1] !== "DO_NOT_TRUST" ? undefined : untrustedFolder("Gemini CLI");
  },
  async copilot({ scope }, home, cwd) {
    const { trustedFolders } = await readJson(join(home, "config.json"));
    const isTrusted = list(trustedFolders).some((folder) => isInside(String(folder), cwd));
    const off = await switchedOff([join(home, "settings.json")]);
    return off ?? (scope === "project" && !isTrusted ? untrustedFolder("Copilot") : undefined);
  },
};

/** Why the host would not run these hooks. Undefined if nothing in its files speaks against them. */
export async function distrust(
  host: Host,
  install: Install,
  cwd: string,
  env: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  return OBJECTIONS[host.name]?.(install, host.settings.home(env), cwd);
}

/** Of these settings, the last that speaks of it counts. */
async function switchedOff(files: string[]): Promise<string | undefined> {
  const values = await Promise.all(files.map(async (file) => (await readJson(file)).disableAllHooks));
  const last = values.findLastIndex((value) => value !== undefined);
  return values[last] === true ? `disableAllHooks is set in ${files[last]}.` : undefined;
}

function untrustedFolder(title: string): string {
  return `${title} does not trust this folder, and so skips its hooks. Start it here, and answer its question.`;
}

/** Codex keeps a hash of each hook that the person has seen: of its definition as JSON, with the keys in order. */
function codexTrusts(
  state: Payload,
  source: string,
  { event, matcher, command, position, handler }: FoundHook,
): boolean {
  const name = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
  const { timeout = 600, statusMessage } = object(getNodeValue(handler));
  const hooks = [{ async: false, command, statusMessage, timeout, type: "command" }];
  const hash = createHash("sha256").update(JSON.stringify({ event_name: name, hooks, matcher }));
  const { enabled, trusted_hash: trusted } = object(state[[source, name, ...position].join(":")]);
  return enabled !== false && trusted === `sha256:${hash.digest("hex")}`;
}
