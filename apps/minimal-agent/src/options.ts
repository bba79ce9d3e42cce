import { Command, InvalidArgumentError, Option } from "commander";

/** What the command line says. */
export interface Options {
  prompt?: string;
  yes?: boolean;
  directory: string;
  json?: boolean;
  continue?: boolean;
  resume?: string;
  fork?: boolean;
  model?: string;
  config?: string;
  gitignore: "root" | "self" | "off";
  protect?: string[];
  allowSelfUpdate?: boolean;
  demo?: boolean;
  repair?: RepairOptions;
}

/** What `minimal-agent repair` adds. */
export interface RepairOptions {
  gate: string;
  maxAttempts: number;
  protectFiles?: string[];
}

const MORE_HELP = `
Examples:
  minimal-agent                                   talk; /help lists the commands
  minimal-agent -p "Fix the failing test" --yes   do one task and exit
  minimal-agent --yes < task.md                   the same, with the task on stdin
  minimal-agent repair --gate "npm test"          repair until the gate passes
  minimal-agent repair --help                     its --max-attempts and --protect-files

Settings (flags win over variables, and variables over the config file):
  AI_MODEL           MAKER/ID, or any id with AI_BASE_URL. The makers:
                     anthropic, openai, google, deepseek, groq, mistral
  AI_API_KEY         default: the maker's own, such as ANTHROPIC_API_KEY
  AI_BASE_URL        the address of an OpenAI-compatible server
  AI_CONTEXT_LIMIT   the model's context, in tokens
  AI_STALL_SECONDS   how long the server may stay silent (default: 120,
                     and 3600 for a local one)
  AI_MAX_OUTPUT_TOKENS
                     the most tokens in one answer
  AI_MAX_STEPS       the most requests in one turn (default: 100)
  MINIMAL_AGENT_DIR  the state directory (default: .minimal-agent)
  HTTPS_PROXY        a proxy for the model, but not for the hosts in NO_PROXY
  NO_COLOR           print no colours

Exit status: 0 done, 1 failed, 2 usage or set-up, 130 interrupted.`;

/** Reads the arguments. After printing help, the version or a usage error, it throws a CommanderError. */
export function parseOptions(args: string[], version: string): Options {
  let repair: RepairOptions | undefined;
  const program = new Command("minimal-agent")
    .description("A terminal coding agent that commits only its own work.")
    .option("-p, --prompt <task>", "do one task or /command and exit; stdin is then not read", notBlank)
    .option("-y, --yes", "run shell commands without asking")
    .option("-C, --directory <dir>", "the workspace", notBlank, ".")
    .addOption(new Option("-c, --continue", "go on with the latest conversation").conflicts("resume"))
    .option("-r, --resume <id>", "go on with this conversation; the start of its id is enough", notBlank)
    .option("--fork", "with --continue or --resume: go on in a copy")
    .option("--json", "print one JSON event a line")
    .option("-m, --model <name>", "the model, in place of AI_MODEL", notBlank)
    .option("--config <file>", "a dotenv file (default: ~/.config/handrail/env)", notBlank)
    .addOption(
      new Option("--gitignore <where>", "which .gitignore hides the state directory")
        .choices(["root", "self", "off"])
        .default("self"),
    )
    .option("--protect <dir>", "a checkout that git must not rewrite; repeatable", collect)
    .option("--allow-self-update", "let git rewrite the checkout that this agent runs from")
    .addOption(
      new Option("--demo", "show it at work on a scripted model; needs no key").conflicts(["prompt", "json"]),
    )
    .version(version)
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("See minimal-agent --help.")
    .exitOverride();

  program
    .command("repair")
    .description("run a gate, and let the agent repair until it passes")
    .requiredOption("--gate <command>", "the command that must exit 0", notBlank)
    .option("--max-attempts <count>", "the most repairs to try", positiveInteger, 3)
    .option(
      "--protect-files <glob>",
      "files that a repair must not change, beside the tests; repeatable",
      collect,
    )
    .action((options: RepairOptions) => {
      repair = options;
    });

  program
    .addHelpText("after", MORE_HELP)
    .allowExcessArguments()
    .action(() => {
      if (program.args.length > 0)
        program.error(`error: unexpected '${program.args[0]}'. Give a task with -p "task".`);
    })
    .parse(args, { from: "user" });

  const options = program.opts<Options>();
  if (options.fork && !options.continue && !options.resume)
    program.error("error: --fork needs --continue or --resume.");
  if (repair && (options.prompt || options.demo)) program.error("error: repair takes neither -p nor --demo.");
  return { ...options, repair };
}

function notBlank(value: string): string {
  if (value.trim() === "") throw new InvalidArgumentError("It is empty.");
  return value;
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, notBlank(value)];
}

function positiveInteger(value: string): number {
  if (!/^[1-9]\d{0,3}$/.test(value)) throw new InvalidArgumentError("Give a whole number from 1 to 9999.");
  return Number(value);
}
