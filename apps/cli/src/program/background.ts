import { type Command, Option } from "commander";
import { HOST_COMMAND } from "../background/handshake.js";
import { hostRun } from "../background/host-run.js";
import { apply } from "../commands/apply.js";
import { bg, resume } from "../commands/bg.js";
import { logs } from "../commands/logs.js";
import { cancel, discard, runs } from "../commands/runs.js";
import { worker } from "../commands/worker.js";
import { define, duration, exitWith, JSON_OPTION, nonEmpty, positiveInteger, repeated } from "./parts.js";

const POOL_OPTION = [
  "--pool <name>",
  "the queue's name, if one Redis has several (default: handrail)",
] as const;

/** Adds the commands for background runs. A `<run>` is a run's id, or the start of it. */
export function defineBackgroundCommands(program: Command): void {
  define(
    program,
    "bg <command...>",
    "run a command in the background",
    'handrail bg -- claude -p "Add tests"',
  )
    .usage("[options] -- <command...>")
    .passThroughOptions()
    .addOption(
      new Option("--isolation <kind>", "where it works; auto is a worktree in a repository, else this folder")
        .choices(["auto", "worktree", "none"])
        .default("auto"),
    )
    .option("--timeout <time>", "end it after this long (default: 1h)", duration)
    .option(
      "--setup <command>",
      'readies the worktree, such as "npm ci" (default: git config handrail.setup, else a copy of node_modules)',
      nonEmpty,
    )
    .option("--no-carry", "start the worktree without your uncommitted changes")
    .option(
      "--queue <url>",
      "have a worker on this Redis run it; the password may be in HANDRAIL_QUEUE_PASSWORD",
    )
    .option("--remote <name-or-url>", "with --queue: the git remote that the commits go through", nonEmpty)
    .option(...POOL_OPTION)
    .option(
      "--retries <count>",
      "with --queue: try it again this often if its worker is lost",
      positiveInteger,
    )
    .option("--send-uncommitted", "with --queue: send your uncommitted edits and untracked files")
    .option("--send-included", "with --queue: send the ignored files that .worktreeinclude names")
    .option("--send-env <name>", "with --queue: send this variable; repeatable", repeated)
    .option(...JSON_OPTION)
    .action(exitWith(bg));

  define(program, "runs", "list this checkout's background runs, from any app", "handrail runs --json")
    .option("--all", "also those of other folders, and discarded ones")
    .option(...JSON_OPTION)
    .action(exitWith(runs));

  define(program, "logs <run>", "print a run's output", "handrail logs --follow RUN")
    .option("-f, --follow", "keep printing until it ends; exit 1 unless it completed")
    .option(...JSON_OPTION)
    .action(exitWith(logs));

  define(program, "apply <run>", "merge a run's changes into your checkout", "handrail apply --dry-run RUN")
    .option("--dry-run", "only show the run's diff")
    .option("--skip-conflicts", "apply the files that merge, and leave the others")
    .option("--markers", "write conflicting lines between conflict markers; then exit 1")
    .option(...JSON_OPTION)
    .action(exitWith(apply));

  define(program, "discard [run]", "delete an ended run's branch and log", "handrail discard RUN")
    .option("--applied", "every run of this checkout that has been applied")
    .option(...JSON_OPTION)
    .action(exitWith(discard));

  define(program, "cancel <run>", "end a run, and keep its work so far", "handrail cancel RUN")
    .option(...JSON_OPTION)
    .action(exitWith(cancel));

  define(program, "resume <run>", "go back to an interrupted run on a queue", "handrail resume RUN")
    .option("--queue <url>", "its queue again, if you give the password in the URL")
    .option(...JSON_OPTION)
    .action(exitWith(resume));

  define(
    program,
    "worker",
    "do other machines' runs; whoever can write to the queue can run commands here",
    "handrail worker --queue rediss://HOST:6380 --remote git@HOST:project.git",
  )
    .requiredOption("--queue <url>", "the Redis server; the password may be in HANDRAIL_QUEUE_PASSWORD")
    .option("--remote <url>", "serve only this git remote; repeatable (default: any)", repeated)
    .option(...POOL_OPTION)
    .option("--concurrency <count>", "how many runs work at once", positiveInteger, 1)
    .option(
      "--agent <command>",
      "a shell command that does a /bg task, given in $HANDRAIL_TASK (default: minimal-agent)",
      nonEmpty,
    )
    .option(
      "--lock <time>",
      "how long it may be silent before its runs count as lost (default: 30s)",
      duration,
    )
    .action(exitWith(worker));

  program.command(`${HOST_COMMAND} <folder>`, { hidden: true }).action(exitWith(hostRun));
}
