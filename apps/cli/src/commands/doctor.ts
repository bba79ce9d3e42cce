import { diagnose, type HostReport, type InstallReport } from "@handrail/hosts";
import { type JsonOption, report } from "../terminal/output.js";

const SCOPES = { project: "for this project", user: "for every project", plugin: "as a plugin" };

/** `handrail doctor`: says whether an agent that is started here is guarded. Exits with 1 on a problem. */
export async function doctor(options: JsonOption): Promise<number> {
  const diagnosis = await diagnose();
  const { gitVersion, problems, hosts } = diagnosis;
  const hasHooks = hosts.some(({ installs }) => installs.length > 0);
  report(options, diagnosis, [
    `git ${gitVersion ?? "cannot start"}`,
    ...problems.map((problem) => `  Problem: ${problem}`),
    ...hosts.flatMap(describeHost),
    ...(hasHooks ? [] : ["No agent is guarded here. Run: handrail install HOST"]),
  ]);
  return [diagnosis, ...hosts].some((each) => each.problems.length > 0) ? 1 : 0;
}

function describeHost({ title, installs, lastFired, problems, warnings }: HostReport): string[] {
  const state = [installs.length > 0 ? "installed" : "not installed"];
  if (lastFired !== null) state.push(`a hook last fired here on ${new Date(lastFired).toLocaleString("sv")}`);
  else if (installs.length > 0) state.push("no hook has fired here yet");
  return [
    `${title}: ${state.join("; ")}`,
    ...installs.map(describeInstall),
    ...problems.map((problem) => `  Problem: ${problem}`),
    ...warnings.map((warning) => `  Note: ${warning}`),
  ];
}

function describeInstall({ scope, file, canStart, trusted }: InstallReport): string {
  const start = canStart === null ? "not tried" : canStart ? "can start" : "cannot start";
  return `  ${file} (${SCOPES[scope]}): ${start}, ${trusted ? "trusted" : "not trusted"}`;
}
