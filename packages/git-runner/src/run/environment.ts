import { commandEnv } from "@handrail/process-tree/bare";

/** These change what an argument means. */
const NOT_INHERITED = [
  "GIT_DIFF_OPTS",
  "GIT_GLOB_PATHSPECS",
  "GIT_ICASE_PATHSPECS",
  "GIT_LITERAL_PATHSPECS",
  "GIT_NOGLOB_PATHSPECS",
];

// The user's hooks inherit all of this, so nothing here may change what a hook finds.
// No pager is named because git starts one only on a terminal.
const UNATTENDED = {
  GIT_TERMINAL_PROMPT: "0",
  // An empty value also overrides core.askPass and SSH_ASKPASS.
  GIT_ASKPASS: "",
  SSH_ASKPASS_REQUIRE: "never",
  GCM_INTERACTIVE: "never",
  GIT_EDITOR: ":",
  GIT_SEQUENCE_EDITOR: ":",
  // Failures are told apart by their English text. LC_ALL=C would also take UTF-8 away from hooks.
  LANGUAGE: "en",
};

/** git's whole environment: what is safe to inherit, then what keeps it from asking, then the call's own. */
export function gitEnvironment(inherited: NodeJS.ProcessEnv, own: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv {
  const env = commandEnv(inherited);
  for (const name of NOT_INHERITED) delete env[name];
  return Object.assign(env, UNATTENDED, own);
}
