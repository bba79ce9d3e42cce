const NOT_INHERITED = new Set([
  // Set for hooks and aliases. Each would point git at another repository, or a part of one.
  "GIT_ALTERNATE_OBJECT_DIRECTORIES",
  "GIT_COMMON_DIR",
  "GIT_CONFIG",
  "GIT_CONFIG_PARAMETERS",
  "GIT_DIR",
  "GIT_GRAFT_FILE",
  "GIT_IMPLICIT_WORK_TREE",
  "GIT_INDEX_FILE",
  "GIT_INTERNAL_SUPER_PREFIX",
  "GIT_NAMESPACE",
  "GIT_NO_REPLACE_OBJECTS",
  "GIT_OBJECT_DIRECTORY",
  "GIT_PREFIX",
  "GIT_QUARANTINE_PATH",
  "GIT_REPLACE_REF_BASE",
  "GIT_SHALLOW_FILE",
  "GIT_WORK_TREE",
  // These change what an argument means.
  "GIT_DIFF_OPTS",
  "GIT_GLOB_PATHSPECS",
  "GIT_ICASE_PATHSPECS",
  "GIT_LITERAL_PATHSPECS",
  "GIT_NOGLOB_PATHSPECS",
]);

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
  const env: NodeJS.ProcessEnv = {};
  for (const name of Object.keys(inherited)) if (!NOT_INHERITED.has(name)) env[name] = inherited[name];
  return Object.assign(env, UNATTENDED, own);
}
