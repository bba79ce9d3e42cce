import { delimiter } from "node:path";
import { TEMP_ROOT, tmpWorkspace, writeFiles } from "./workspace.js";

const MACHINE_SETTINGS =
  /^(GIT_(?!CEILING_DIRECTORIES$|EXEC_PATH$)|AI_|ANTHROPIC_|OPENAI_|GEMINI_|GOOGLE_GENERATIVE_AI_|DEEPSEEK_|GROQ_|MISTRAL_|TELEGRAM_|TGBOT_|MINIMAL_AGENT_|HANDRAIL_|XDG_|CLAUDE|CODEX_|COPILOT_|QWEN_|PI_|CURSOR_|INIT_CWD$|EMAIL$|FORCE_COLOR$|NO_COLOR$)/;

const GIT_CONFIG = `[user]
  name = Test
  email = test@example.invalid
[init]
  defaultBranch = main
[maintenance]
  auto = false
`;

/**
 * Hides the machine from this process and its children: its git configuration, its model and bot settings,
 * its home folder, and any repository around the temp folder.
 */
export function isolateEnvironment(): void {
  const { env } = process;
  for (const name of Object.keys(env)) if (MACHINE_SETTINGS.test(name)) delete env[name];
  // The packaging checks run npm, which needs the machine's registry settings and cache.
  env.TESTKIT_REAL_HOME ??= env.HOME;
  env.HOME = tmpWorkspace("home");
  env.USERPROFILE = env.HOME;
  writeFiles(env.HOME, { ".gitconfig": GIT_CONFIG });
  env.GIT_CONFIG_NOSYSTEM = "1";
  env.GIT_CEILING_DIRECTORIES = [env.GIT_CEILING_DIRECTORIES, TEMP_ROOT].filter(Boolean).join(delimiter);
}

/** A child's whole environment: the few variables that programs need from ours, plus `extra`. */
export function cleanEnv(extra: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv {
  const { PATH, HOME, GIT_CONFIG_NOSYSTEM, GIT_CEILING_DIRECTORIES } = process.env;
  return { PATH, HOME, TMPDIR: TEMP_ROOT, GIT_CONFIG_NOSYSTEM, GIT_CEILING_DIRECTORIES, ...extra };
}
