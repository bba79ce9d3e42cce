import { basename } from "node:path/posix";
import { each } from "../model/lookup.js";
import type { State } from "../model/state.js";
import { namesIn } from "../model/table.js";
import { UNKNOWN } from "../model/text.js";

/** When a program is a check: it tests, checks types, lints or builds, and leaves the sources as they are. */
interface Check {
  /** Its first operand must be one of these words. */
  verbs?: string;
  /** Its first operand must be none of these words. */
  never?: string;
  /** A formatter is a check only with one of these arguments. */
  needs?: string;
  /** Its own arguments that make it rewrite files, beside the usual ones. */
  fixes?: string;
  /** Its operands are tasks of the project's, which are judged by their names. */
  tasks?: true;
}

const PLAIN: Check = {};
const SNAPSHOTS: Check = { fixes: "-u", never: "init" };
const TASKS: Check = { tasks: true };

/** A key of two words is a program with its subcommand. */
const CHECKS: Record<string, Check> = {
  ...each(
    `mocha jasmine tape uvu tsc tsgo vue-tsc svelte-check eslint stylelint oxlint standard xo knip markdownlint
    markdownlint-cli2 publint tsup esbuild rollup webpack pytest py.test unittest nose2 mypy pyright basedpyright flake8
    pylint pyflakes pycodestyle bandit py_compile compileall staticcheck govulncheck gotestsum rustc rspec phpunit pest
    phpstan psalm phpcs shellcheck hadolint yamllint actionlint cppcheck clang-tidy ctest gcc g++ cc c++ clang clang++
    javac kotlinc bats prove`,
    PLAIN,
  ),
  ...each("jest vitest ava", SNAPSHOTS),
  ...each("make gmake just task rake ninja gradle gradlew mvn mvnw sbt turbo nx lerna", TASKS),
  ...each("npm-run-all run-s run-p tox nox", TASKS),
  ...each("vite next nuxt astro parcel", { verbs: "build lint check typecheck" }),
  ...each("ng react-scripts vue-cli-service", { verbs: "test build", fixes: "-u" }),
  ...each("playwright bun", { verbs: "test", fixes: "-u" }),
  ...each("black isort rustfmt", { needs: "--check --check-only --diff" }),
  ...each("gofmt goimports gofumpt shfmt", { fixes: "-w" }),
  ...each("flutter dart", { verbs: "test analyze build" }),
  ...each("dotnet swift bazel zig stack cabal", { verbs: "test build" }),
  ...each("rails artisan manage.py", { verbs: "test check" }),
  cypress: { verbs: "run" },
  prettier: { fixes: "-w" },
  biome: { verbs: "check lint format ci" },
  deno: { verbs: "test check lint", fixes: "-u" },
  "deno fmt": { needs: "--check" },
  ruff: { verbs: "check", fixes: "--add-noqa" },
  "ruff format": { needs: "--check --diff" },
  coverage: { verbs: "report html xml json" },
  go: { verbs: "test build vet list" },
  "golangci-lint": { verbs: "run" },
  cargo: { verbs: "test t check c build b clippy bench doc nextest tree metadata" },
  "cargo fmt": { needs: "--check" },
  "dotnet format": { needs: "--verify-no-changes" },
  rubocop: { fixes: "-a -A -x" },
  "clang-format": { fixes: "-i" },
  swiftlint: { never: "autocorrect" },
  cmake: { needs: "--build" },
  mix: { verbs: "test compile credo dialyzer" },
  "mix format": { needs: "--check-formatted" },
  terraform: { verbs: "validate" },
  node: { needs: "--test --check -c" },
  ruby: { needs: "-c" },
  php: { needs: "-l" },
};

/** The arguments with which the checks of any language rewrite sources or snapshots, or start a project. */
const FIX_FLAG =
  /^--?(?!-|no-|fix-dry-run|fixtures)([\w-]*-)?(fix|write|apply|update|bless|accept|auto-?correct|auto-gen|in-place|regen|init\b|inline-snapshot)/i;
const FIX_VARIABLE = /UPDATE|BLESS|OVERWRITE|REGEN|FIX$/i;
const CHECKING_TASK =
  /(^|[^a-z])(tests?|spec|e2e|unit|lint|check|typecheck|types|tsc|vet|verify|build|compile|assemble|package|all|ci|coverage|py\d+)($|[^a-z])/;
const FIXING_TASK = /fix|format|fmt|write|update|apply|gen|snap|install|bless|release|migrat/i;
/** The words among tasks that name none: a runner's own verbs, counts, and the clean-up before a build. */
const NO_TASK = /^(clean|run|run-many|affected|\d+|\w+=.*)$/;
const MAX_NAME = 255;
const TEST_FILE =
  /(^|[/._-])(tests?|spec)([._-][^/]*)?\.\w+$|(^|\/)(tests?|__tests__)\/[^/]*(test|spec)[^/]*$/;

function isTestFile(path: string): boolean {
  return TEST_FILE.test(path.slice(-MAX_NAME));
}

/** Whether a task's name says that it is a check: `test:unit` and `testDebug` do, and `lint:fix` does not. */
export function isCheckingTask(name: string): boolean {
  return (
    CHECKING_TASK.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, ":").toLowerCase()) && !FIXING_TASK.test(name)
  );
}

/** Whether the arguments, or a variable that the command has set, ask a check to rewrite files. */
export function asksToFix(args: readonly string[], state: State): boolean {
  const fixes = (arg: string): boolean => arg.startsWith(UNKNOWN) || FIX_FLAG.test(arg);
  return args.some(fixes) || namesIn(state.variables).some((name) => FIX_VARIABLE.test(name));
}

/** Whether a program has a place in the table, whatever its arguments. */
export function isChecker(name: string): boolean {
  return Object.hasOwn(CHECKS, name);
}

function hasFlag(args: readonly string[], flags = ""): boolean {
  // A short flag may stand in a bundle: `-lw`.
  const spelled = args.flatMap((arg) => (/^-[a-zA-Z]{2,3}$/.test(arg) ? [...arg].map((f) => `-${f}`) : arg));
  return flags.split(" ").some((flag) => flag !== "" && spelled.includes(flag));
}

/** Whether a program is a check with these arguments. So is a script with a test's name, or an interpreter of one. */
export function isCheck(name: string, args: readonly string[], state: State): boolean {
  if (asksToFix(args, state)) return false;
  const operands = args.filter((arg) => !/^[-+]/.test(arg));
  const [verb = ""] = operands;
  if (/^(node|tsx|ts-node|bun|python[\d.]*|ruby|perl|php)$/.test(name) && verb === args[0]) {
    if (isTestFile(verb)) return !hasFlag(args, "-u");
    if (/^(manage\.py|artisan)$/.test(basename(verb))) return isCheck(basename(verb), args.slice(1), state);
  }
  const key = [`${name} ${verb}`, name].find(isChecker);
  const check = key && CHECKS[key];
  if (!check) return isTestFile(name);
  const { verbs, never = "", needs, fixes, tasks } = check;
  if (hasFlag(args, fixes) || (needs && !hasFlag(args, needs)) || (never && never === verb)) return false;
  if (!tasks) return verbs?.split(" ").includes(verb) ?? true;
  const folders = args.filter((_, index) => /^(-C|-pl|--filter)$/.test(args[index - 1] ?? ""));
  const named = operands.filter((word) => !NO_TASK.test(word) && !folders.includes(word));
  return named.every(isCheckingTask) && !hasFlag(args, "-u") && !args.some((arg) => FIXING_TASK.test(arg));
}
