import { tmpdir } from "node:os";
import { join } from "node:path";
import { claude } from "./claude.js";
import { codex } from "./codex.js";
import { copilot } from "./copilot.js";
import { gemini } from "./gemini.js";
import { opencode } from "./opencode.js";
import { pi } from "./pi.js";
import { qwen } from "./qwen.js";

export const AGENTS = { claude, codex, gemini, copilot, opencode, pi, qwen };

export type AgentName = keyof typeof AGENTS;

/** The Node that the agents run on. The hooks run on this process's. */
export const AGENTS_NODE = process.env.HOSTS_NODE ?? process.execPath;

/** The agents that this run is about. */
export function chosen(...among: AgentName[]): AgentName[] {
  const names = among.length > 0 ? among : (Object.keys(AGENTS) as AgentName[]);
  return names.filter((name) => process.env.HOSTS_CHOSEN?.split(",").includes(name));
}

/** Where an agent is installed, from one run to the next. */
export function programFolder(name: AgentName): string {
  return join(tmpdir(), "handrail-hosts", "programs", name);
}
