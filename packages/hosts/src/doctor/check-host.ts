import { isInside } from "@handrail/basics";
import { listConversations, readNotes, workspacesIn } from "../hook/notes.js";
import type { Host } from "../hosts/host.js";
import { findInstalls, type Install } from "./find-installs.js";
import { distrust } from "./trust.js";
import { tryCommand } from "./try-command.js";

/** Our hooks in one file of a host's. `canStart` is null where the command was not tried. */
export interface InstallReport {
  scope: "project" | "user" | "plugin";
  file: string;
  canStart: boolean | null;
  trusted: boolean;
}

/** One host, for an agent in this folder. With `problems`, work goes unguarded; `warnings` say when it would. */
export interface HostReport {
  host: string;
  title: string;
  installs: InstallReport[];
  /** When a hook last fired here, in milliseconds since the epoch. */
  lastFired: number | null;
  problems: string[];
  warnings: string[];
}

type Findings = Partial<Pick<HostReport, "installs" | "problems" | "warnings">>;

const CONVERSATIONS_SEARCHED = 200;

/** Looks at one host's hooks, for an agent in the real folder `cwd`. */
export async function checkHost(host: Host, cwd: string, env: NodeJS.ProcessEnv): Promise<HostReport> {
  const [installs, { lastFired, failure }] = await Promise.all([
    findInstalls(host, cwd, env),
    lastHook(host, cwd),
  ]);
  const findings: Findings[] = [];
  for (const install of installs) findings.push(await checkInstall(host, install, cwd, env));
  findings.push(checkSubfolders(host, installs, cwd));
  if (failure !== undefined)
    findings.push({ problems: [`A hook of its last turn failed: ${failure.replace(/\s*\n/g, " ")}`] });
  return {
    host: host.name,
    title: host.title,
    installs: findings.flatMap((each) => each.installs ?? []),
    lastFired,
    problems: findings.flatMap((each) => each.problems ?? []),
    warnings: findings.flatMap((each) => each.warnings ?? []),
  };
}

async function checkInstall(
  host: Host,
  install: Install,
  cwd: string,
  env: NodeJS.ProcessEnv,
): Promise<Findings> {
  const { scope, file, unreadable } = install;
  if (unreadable !== undefined) return { warnings: [`${file} could not be read: ${unreadable}`] };
  const [{ canStart, problem }, objection] = await Promise.all([
    tryCommand(install, cwd, env),
    distrust(host, install, cwd, env),
  ]);
  const wasTried = canStart !== null;
  return {
    installs: [{ scope, file, canStart, trusted: objection === undefined }],
    problems: [wasTried ? problem : undefined, objection].filter((text) => text !== undefined),
    warnings: [...(!wasTried && problem ? [problem] : []), ...shortcomings(host, install)],
  };
}

/** Some hosts read a project's hooks only when they are started in that very folder. */
function checkSubfolders(host: Host, installs: Install[], cwd: string): Findings {
  const usable = installs.filter(({ unreadable }) => unreadable === undefined);
  if (usable.length === 0 || !usable.every((install) => isBlindInSubfolders(host, install))) return {};
  const cure = `handrail install ${host.name}${host.settings.blindInSubfolders ? " --global" : ""}`;
  const startedIn = (where: string): string[] => [
    `Started in ${where}, it loads none of these hooks. The cure: ${cure}`,
  ];
  const isAtTop = usable.some(({ folder }) => folder === cwd);
  return isAtTop ? { warnings: startedIn("a subfolder") } : { problems: startedIn("this subfolder") };
}

function isBlindInSubfolders({ settings }: Host, { scope, file }: Install): boolean {
  const isFormer = file.replaceAll("\\", "/").endsWith(`/${settings.formerProjectFile}`);
  return scope === "project" && (isFormer || settings.blindInSubfolders === true);
}

function shortcomings({ name, settings: { hooks } }: Host, install: Install): string[] {
  const events = "events" in hooks ? Object.keys(hooks.events) : [];
  const missing = events.filter((event) => !install.hooks.some((hook) => hook.event === event));
  return [
    ...(missing.length > 0
      ? [`It has no hook for ${missing.join(", ")}. Run again: handrail install ${name}`]
      : []),
    ...(/ --(guard|protect)\b/.test(install.command ?? "")
      ? []
      : ["Its hooks only record, and refuse nothing."]),
  ];
}

/** The latest conversation that was started around this folder, or has worked there. */
async function lastHook(host: Host, cwd: string): Promise<{ lastFired: number | null; failure?: string }> {
  for (const conversation of (await listConversations(host.name)).slice(0, CONVERSATIONS_SEARCHED)) {
    const notes = await readNotes(conversation);
    const workspaces = workspacesIn(notes);
    const startedHere = notes.some((note) => "folder" in note && note.folder === cwd);
    if (!startedHere && !workspaces.some((workspace) => isInside(workspace, cwd))) continue;
    const lastTurn = notes.slice(
      notes.findLastIndex((note) => note.type === "turn" && note.by === "prompt") + 1,
    );
    return {
      lastFired: Math.round(conversation.at),
      failure: lastTurn.findLast((note) => note.type === "failed")?.message,
    };
  }
  return { lastFired: null };
}
