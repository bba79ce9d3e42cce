import type { Host } from "../hosts/host.js";
import { HOSTS } from "../hosts/hosts.js";
import { addHooks } from "../install/merge.js";

/** How Claude Code and Codex name the plugin: its own name, and its marketplace's. */
export const PLUGIN_ID = "handrail@handrail";

/** Each host's hooks, below the plugin's folder. */
export const PLUGIN_HOOKS: Record<string, string> = {
  claude: "hooks/hooks.json",
  codex: "hooks/codex.json",
  gemini: "hooks/hooks.json",
};

const DESCRIPTION =
  "Commit or undo the agent's lines only, and keep it from destroying your uncommitted work";

const COMMANDS = {
  status: ["Show who wrote each uncommitted change", "Show the person its output as it is."],
  diff: ["Show the agent's uncommitted lines", "Show the person its output as it is."],
  commit: [
    "Commit the agent's lines, and none of yours",
    "Unless the person gave a message, write one from `handrail diff`, in the style of `git log`, and pass it with -m. " +
      "If the commit is refused, tell the person why. Never use git commit in its place.",
  ],
  undo: ["Take back the agent's last turn", "Tell the person which files changed. Make no edit of your own."],
};

/** The files of a marketplace for Claude Code and Codex, whose one plugin is in `handrail/`. */
export function marketplaceFiles(version: string): Record<string, string> {
  const manifest = { name: "handrail", version, description: DESCRIPTION };
  const root = variable("CLAUDE_PLUGIN_ROOT");
  const skills = Object.entries(COMMANDS).map(([name, [description, task]]) => [
    `handrail/skills/${name}/SKILL.md`,
    `---\nname: ${name}\ndescription: ${description}\ndisable-model-invocation: true\n---\n\n${promptFor(name, task)}\n`,
  ]);
  return {
    ".claude-plugin/marketplace.json": json({
      name: "handrail",
      owner: { name: "Handrail" },
      plugins: [{ name: "handrail", source: "./handrail", description: DESCRIPTION }],
    }),
    "handrail/.claude-plugin/plugin.json": json(manifest),
    "handrail/.codex-plugin/plugin.json": json({
      ...manifest,
      hooks: `./${PLUGIN_HOOKS.codex}`,
      mcpServers: "./codex-mcp.json",
    }),
    // Codex's sandbox keeps `.git` read-only, and an MCP server runs outside it.
    "handrail/codex-mcp.json": json({
      mcpServers: {
        handrail: {
          command: "node",
          args: ["./bin/handrail.js", "mcp"],
          cwd: ".",
          env_vars: ["XDG_STATE_HOME"],
        },
      },
    }),
    [`handrail/${PLUGIN_HOOKS.claude}`]: hooksOf(HOSTS.claude, root),
    [`handrail/${PLUGIN_HOOKS.codex}`]: hooksOf(HOSTS.codex, root),
    ...Object.fromEntries(skills),
  };
}

/** The files of an extension for Gemini CLI. */
export function extensionFiles(version: string): Record<string, string> {
  const commands = Object.entries(COMMANDS).map(([name, [description, task]]) => [
    `commands/handrail/${name}.toml`,
    `description = ${JSON.stringify(description)}\nprompt = ${JSON.stringify(promptFor(name, task))}\n`,
  ]);
  return {
    "gemini-extension.json": json({ name: "handrail", version, description: DESCRIPTION }),
    [`${PLUGIN_HOOKS.gemini}`]: hooksOf(HOSTS.gemini, variable("extensionPath")),
    ...Object.fromEntries(commands),
  };
}

function promptFor(name: string, task: string | undefined): string {
  const how = `Call Handrail's MCP tool \`${name}\` if you have it. Otherwise run \`handrail ${name}\``;
  return `${how}, spelled as at the start of this conversation, with any paths or options that the person gave. ${task}`;
}

function hooksOf({ name, settings: { hooks, onFailure } }: Host, root: string): string {
  const ending = onFailure && process.platform !== "win32" ? ` ${onFailure}` : "";
  return "events" in hooks
    ? addHooks("", hooks, `node "${root}/bin/handrail.js" hook ${name} --guard${ending}`)
    : "";
}

function variable(name: string): string {
  return `\${${name}}`;
}

function json(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
