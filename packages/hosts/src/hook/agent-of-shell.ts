import { isInside, realPath } from "@handrail/basics";
import type { Host } from "../hosts/host.js";
import { HOST_NAMES, HOSTS } from "../hosts/hosts.js";
import { folderIn, listConversations, openCalls, readNotes, workspacesIn } from "./notes.js";

/** The agent that a command runs for. `id` is its record's, where that can be told. */
export interface ShellAgent {
  host: string;
  id: string | undefined;
}

/** An agent whose hooks have fired. `folder` is where it was started. */
export interface KnownAgent {
  host: string;
  model: string | undefined;
  folder: string | undefined;
}

const CONVERSATIONS_SEARCHED = 20;

/** The agent whose shell this is, or undefined in a person's or a script's. */
export async function agentOfShell({
  env = process.env,
  cwd = process.cwd(),
}: {
  env?: NodeJS.ProcessEnv;
  cwd?: string;
} = {}): Promise<ShellAgent | undefined> {
  if (env.HANDRAIL_CALLER === "model") return { host: "mcp", id: env.HANDRAIL_RECORD || undefined };
  const hosts = Object.values(HOSTS).filter(({ shell }) => env[shell.marker]);
  const [host] = hosts;
  if (!host) return undefined;
  const idOf = ({ shell }: Host): string | undefined => (shell.session && env[shell.session]) || undefined;
  if (hosts.length === 1 && idOf(host)) return { host: host.name, id: idOf(host) };
  // The host names no session, or one agent has started another. Then the hooks know who is running this command.
  const here = await realPath(cwd);
  const callers = (await Promise.all(hosts.map((each) => callersOf(each, idOf(each), here)))).flat();
  return (callers.length === 1 && callers[0]) || { host: host.name, id: undefined };
}

/** What the hooks of the last 30 days know about the agent with this record id. */
export async function findAgent(id: string): Promise<KnownAgent | undefined> {
  for (const host of HOST_NAMES) {
    const notes = await readNotes({ host, id });
    const model = notes.flatMap((note) => ("model" in note && note.model) || []).at(-1);
    if (notes.length > 0) return { host, model, folder: folderIn(notes) };
  }
  return undefined;
}

async function callersOf(host: Host, id: string | undefined, here: string): Promise<ShellAgent[]> {
  const conversations = id ? [{ host: host.name, id }] : await listConversations(host.name);
  const found = await Promise.all(
    conversations.slice(0, CONVERSATIONS_SEARCHED).map(async (conversation) => {
      const notes = await readNotes(conversation);
      const ofThisTurn = notes.slice(notes.findLastIndex(({ type }) => type === "turn") + 1);
      const isCalling = [...openCalls(ofThisTurn).values()].some(({ callsHandrail }) => callsHandrail);
      const isHere = workspacesIn(notes).some((workspace) => isInside(workspace, here));
      return isCalling && isHere ? { host: host.name, id: conversation.id } : [];
    }),
  );
  return found.flat();
}
