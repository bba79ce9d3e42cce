/** The payloads that each host's documentation gives, for one session in one folder. */
interface HostPayloads {
  prompt: object;
  shell(command: string, id?: string): { before: object; after: object };
  edit(path: string, id?: string): { before: object; after: object };
}

export const HOSTS = ["claude", "codex", "gemini", "cursor"] as const;

export function payloads(host: (typeof HOSTS)[number], cwd: string, session = "session-1"): HostPayloads {
  const common =
    host === "cursor"
      ? { conversation_id: session, cursor_version: "2.1", workspace_roots: [cwd], transcript_path: null }
      : { session_id: session, cwd, transcript_path: null };
  const event = (name: string, fields: object = {}) => ({ ...common, hook_event_name: name, ...fields });
  const pair = (before: string, after: string, fields: object) => ({
    before: event(before, fields),
    after: event(after, { ...fields, tool_response: {} }),
  });
  const tool = (tool_name: string, tool_input: object, tool_use_id = "call-1") =>
    pair("PreToolUse", "PostToolUse", { tool_name, tool_input, tool_use_id });
  const geminiTool = (tool_name: string, tool_input: object) =>
    pair("BeforeTool", "AfterTool", { tool_name, tool_input });

  const all: Record<typeof host, HostPayloads> = {
    claude: {
      prompt: event("UserPromptSubmit"),
      shell: (command, id) => tool("Bash", { command }, id),
      edit: (path, id) => tool("Edit", { file_path: path }, id),
    },
    codex: {
      prompt: event("UserPromptSubmit"),
      shell: (command, id) => tool("Bash", { command }, id),
      edit: (path, id) =>
        tool(
          "apply_patch",
          { command: `*** Begin Patch\n*** Update File: ${path}\n@@\n*** End Patch\n` },
          id,
        ),
    },
    gemini: {
      prompt: event("BeforeAgent"),
      shell: (command) => geminiTool("run_shell_command", { command }),
      edit: (path) => geminiTool("replace", { file_path: path }),
    },
    cursor: {
      prompt: event("beforeSubmitPrompt"),
      shell: (command) => ({
        before: event("beforeShellExecution", { command, cwd }),
        after: event("afterShellExecution", { command, output: "" }),
      }),
      edit: (path, tool_use_id = "call-1") =>
        pair("preToolUse", "postToolUse", {
          tool_name: "Write",
          tool_input: { file_path: path },
          tool_use_id,
        }),
    },
  };
  return all[host];
}
