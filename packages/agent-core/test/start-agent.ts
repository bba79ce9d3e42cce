import { join } from "node:path";
import { FileSnapshotStore } from "@handrail/session-store";
import {
  type Maker,
  type ModelScript,
  onCleanUp,
  startModelServer,
  tmpWorkspace,
  type WireFormat,
} from "@handrail/testkit";
import type { ModelMessage } from "ai";
import {
  Agent,
  type AgentEvent,
  type AgentOptions,
  type ApprovalRequest,
  type RunReport,
  runCommand,
  type TurnIo,
} from "../src/index.js";
import { loadSettings } from "../src/settings/index.js";

interface Options extends Partial<AgentOptions> {
  format?: WireFormat;
  maker?: Maker;
  env?: NodeJS.ProcessEnv;
  id?: string;
}

/** A reply with one tool call. */
export const call = (name: string, input: unknown = {}) => ({ calls: [{ name, input }] });

/** A real agent on a loopback model, with one open conversation and a person who approves everything. */
export async function startAgent(script: ModelScript, { format, maker, env, id, ...options }: Options = {}) {
  const server = await startModelServer(script, { maker });
  const seen = {
    events: [] as AgentEvent[],
    asked: [] as ApprovalRequest[],
    notices: [] as string[],
    reports: [] as RunReport[],
  };
  const agent = await Agent.create({
    workspace: options.workspace ?? tmpWorkspace("agent"),
    stateDir: ".state",
    settings: await loadSettings({ env: { ...server.env(format), ...env } }),
    onNotice: (text) => seen.notices.push(text),
    onRunEnd: (report) => seen.reports.push(report),
    ...options,
  });
  onCleanUp(() => agent.close());
  const io: TurnIo = {
    onEvent: (event) => seen.events.push(event),
    async approve(request) {
      seen.asked.push(request);
      return { status: "approved" };
    },
  };
  const store = new FileSnapshotStore<ModelMessage>(join(agent.workspace, ".state"), {
    autoGitignore: "self",
  });
  const app = {
    ...seen,
    agent,
    server,
    store,
    conversation: await agent.open({ id }),
    send: (prompt: string, more: Partial<TurnIo> = {}) => app.conversation.send(prompt, { ...io, ...more }),
    async command(line: string, more: Partial<TurnIo> = {}) {
      const result = await runCommand(line, { agent, conversation: app.conversation, ...io, ...more });
      app.conversation = result.conversation ?? app.conversation;
      return result;
    },
    stored: async () => (await store.load(app.conversation.id))?.messages ?? [],
    lastRequest: () => server.requests[server.requests.length - 1],
  };
  return app;
}
