import { codeOf } from "./errors.js";

/** A program of Windows' own, by its full path: Windows would prefer one of that name in the working folder. */
export function windowsTool(name: string): string {
  return `${process.env.SystemRoot ?? "C:\\Windows"}\\System32\\${name}`;
}

/** Runs one of the system's own process tools, which start nothing that would need supervising, for its output. */
export async function runSystemTool(file: string, args: string[], timeoutMs: number): Promise<string> {
  // Loaded only now, since it brings Node's streams with it and Linux needs no such tool.
  const { execFile } = process.getBuiltinModule("node:child_process");
  const env = { ...process.env, LC_ALL: "C", TZ: "UTC" };
  const limits = { timeout: timeoutMs, killSignal: "SIGKILL", maxBuffer: 2 ** 27 } as const;
  return new Promise((resolve, reject) => {
    execFile(file, args, { env, windowsHide: true, ...limits }, (error, stdout) =>
      error ? reject(error) : resolve(stdout),
    );
  });
}

/** Windows' processes, or one of them, as lines of id, parent's id and start in milliseconds since 1970. */
export function listWindowsProcesses(timeoutMs: number, pid?: number): Promise<string> {
  const script =
    `Get-CimInstance Win32_Process ${pid ? `-Filter 'ProcessId=${pid}'` : ""} | Where-Object CreationDate | ` +
    "ForEach-Object { '{0} {1} {2}' -f $_.ProcessId, $_.ParentProcessId, " +
    "([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds() }";
  const args = ["-NoProfile", "-NonInteractive", "-Command", script];
  return runSystemTool(windowsTool("WindowsPowerShell\\v1.0\\powershell.exe"), args, timeoutMs);
}

/** Whether signal 0 reaches a process, or a group if `target` is negative. A zombie is reached. */
export function probeProcess(target: number): "reached" | "refused" | "gone" {
  try {
    process.kill(target, 0);
    return "reached";
  } catch (error) {
    return codeOf(error) === "ESRCH" ? "gone" : "refused";
  }
}
