import { runProcess } from "@handrail/process-tree";
import { isTracked } from "../install/exclude.js";
import type { Install } from "./find-installs.js";

const TIMEOUT_MS = 20_000;

/** Sends the stored command an event that it ignores. `canStart` is null where it was not tried. */
export async function tryCommand(
  { command = "", scope, file, folder }: Install,
  cwd: string,
  env: NodeJS.ProcessEnv,
): Promise<{ canStart: boolean | null; problem?: string }> {
  if (scope === "project" && (await isTracked(file)) !== false) {
    return {
      canStart: null,
      problem: "The file may have come with the repository, so its command was not tried.",
    };
  }
  const line = command.replace(/\$\{(CLAUDE_PLUGIN_ROOT|extensionPath)\}/, () => folder ?? "");
  const [shell, flag] = process.platform === "win32" ? ["powershell.exe", "-Command"] : ["/bin/sh", "-c"];
  const input = JSON.stringify({ hook_event_name: "HandrailDoctor" });
  const result = await runProcess(shell, [flag, line], { cwd, env, input, timeoutMs: TIMEOUT_MS });
  // Some commands end in a way that hides their exit code from the host.
  const complaint = /^.*(not found|no such file|cannot find|denied).*$/im.exec(result.stderr)?.[0];
  if (result.exitCode === 0 && complaint === undefined) return { canStart: true };
  const reason = complaint ?? (result.stderr.trim() || result.error?.message || result.status);
  return {
    canStart: false,
    problem: `It cannot start (${reason.trim()}), so nothing is guarded. Install it again.`,
  };
}
