export type { HostReport, InstallReport } from "./doctor/check-host.js";
export { type Diagnosis, diagnose } from "./doctor/diagnose.js";
export { agentOfShell, findAgent, type KnownAgent, type ShellAgent } from "./hook/agent-of-shell.js";
export { type CommandHookResult, handleCommandHook } from "./hook/command-hook.js";
export { handleHook } from "./hook/handle-hook.js";
export type { HookOptions } from "./hook/session.js";
export { HOST_NAMES, type HostName } from "./hosts/hosts.js";
export {
  type DryRun,
  type InstallOptions,
  type InstallResult,
  installHooks,
  type UninstallResult,
  uninstallHooks,
} from "./install/install.js";
export type { PlaceOptions } from "./install/places.js";
export { type PackedPlugins, packPlugins } from "./plugins/pack.js";
