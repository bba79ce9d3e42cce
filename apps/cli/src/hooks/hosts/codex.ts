import { resolve } from "node:path";
import { HOOK_TIMEOUT_SECONDS, type Host, matcherGroup } from "../host.js";
import { text } from "../payload.js";
import { readEvent, shellTool, subscriptions, type ToolReader, type Vocabulary } from "../tool-call.js";
import { claude } from "./claude.js";

const PATCH_HEADER = /^[ \t]*\*\*\* (?:Add File|Update File|Delete File|Move to): (.+)$/gm;

/** `apply_patch` names its files only inside the patch. */
const patchTool: ToolReader = (input, cwd) => {
  const headers = [...(text(input.command) ?? "").matchAll(PATCH_HEADER)];
  const paths = headers.map(([, path = ""]) => resolve(cwd, path.trim()));
  return paths.length > 0 ? { paths } : {};
};

const VOCABULARY: Vocabulary = {
  events: {
    PreToolUse: "before-tool",
    PostToolUse: "after-tool",
    UserPromptSubmit: "turn-boundary",
    Stop: "turn-boundary",
  },
  tools: { Bash: shellTool("workdir"), apply_patch: patchTool },
};

/** Codex CLI. It runs the tool if a reply has any key that it does not know. */
export const codex: Host = {
  title: "Codex",
  settings: {
    file: ".codex/hooks.json",
    events: subscriptions(VOCABULARY),
    entry: matcherGroup(HOOK_TIMEOUT_SECONDS),
    nextStep:
      "Codex skips a new or changed hook until you trust it: start Codex, open /hooks and trust them.",
  },
  read: (payload) => readEvent(payload, VOCABULARY),
  deny: claude.deny,
  noObjection: () => null,
};
