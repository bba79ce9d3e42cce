/** In an argv array, this item stands for the path of the prompt's file. */
export const PROMPT_FILE = "{promptFile}";

// These agents read stdin only as the start of a prompt that an argument ends.
const FOLLOW_STDIN = "Do what the text above asks.";

const PRESETS = {
  claude: ["claude", "-p", "--permission-mode", "acceptEdits"],
  codex: ["codex", "exec", "--sandbox", "workspace-write", "-"],
  gemini: ["gemini", "--approval-mode", "auto_edit", "-p", FOLLOW_STDIN],
  // Without these flags aider commits the person's uncommitted work and edits .gitignore. It does not read stdin.
  aider: [
    "aider",
    "--yes-always",
    "--no-auto-commits",
    "--no-dirty-commits",
    "--no-gitignore",
    "--message-file",
    PROMPT_FILE,
  ],
  pi: ["pi", "-p", FOLLOW_STDIN],
  "minimal-agent": ["minimal-agent"],
};

/** The command that lets each agent edit files unattended. None grants trust in a folder; that is the user's call. */
export const REPAIR_PRESETS: Readonly<Record<keyof typeof PRESETS, readonly string[]>> = PRESETS;
