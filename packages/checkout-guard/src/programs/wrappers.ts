import { joinPath } from "../disk/paths.js";
import { hasAny, type Options, parseOptions, splitAssignment, valuesGiven } from "../model/options.js";
import type { Program } from "../model/scope.js";
import { endedSomehow, type State } from "../model/state.js";
import { assign } from "../model/variables.js";
import { inChild, inNewShell } from "../shell/scripts.js";
import { splitStrings } from "./env.js";
import { runOpaque } from "./opaque.js";

/** A program that runs another. */
interface Wrapper {
  /**
   * Its options, in the notation of `parseOptions`. These names have a meaning: `chdir`, `command` (shell text),
   * `unset`, `ignore-environment`, and `idle` for those with which nothing runs.
   */
  syntax?: string;
  /** How many operands come before the command, the subcommand included. */
  skip?: number;
  /** It is a wrapper only with this first operand. */
  subcommand?: string;
  /** It joins the command's words and hands them to a shell. */
  joins?: true;
  /** Turns its arguments into those that it really parses. */
  prepare?: (args: readonly string[], state: State) => readonly string[];
}

const PLAIN: Wrapper = {};
const TIMEOUT: Wrapper = { syntax: "s|signal= k|kill-after=", skip: 1 };
const RUN: Wrapper = {
  subcommand: "run",
  skip: 1,
  syntax: "C|directory|chdir= with= p|python= project= n|name= e=",
};
const EXEC: Wrapper = {
  subcommand: "exec",
  skip: 1,
  syntax: "C|dir|cwd|chdir= c|call|command= p|package= F|filter=",
};

const WRAPPERS: Record<string, Wrapper> = {
  env: { syntax: "i|ignore-environment u|unset= C|chdir= a|argv0= P=", prepare: splitStrings },
  sudo: {
    syntax: "u|user= g|group= h|host= p|prompt= C= R|chroot= r|role= t|type= T= U= D|chdir= l|list|v|e|idle",
  },
  doas: { syntax: "u= C=" },
  su: { syntax: "c|command= s|shell= g|group= G=", skip: 1 },
  runuser: { syntax: "u|user= c|command= s|shell= g|group= G=" },
  timeout: TIMEOUT,
  gtimeout: TIMEOUT,
  nice: { syntax: "n|adjustment=" },
  ionice: { syntax: "c|class= n|classdata= p|pid|idle" },
  stdbuf: { syntax: "i|input= o|output= e|error=" },
  time: { syntax: "f|format= o|output=" },
  flock: { syntax: "w|wait|timeout= E|conflict-exit-code= c|command=", skip: 1 },
  script: { syntax: "c|command= E= I= O= B= T= m=", skip: 1 },
  chrt: { skip: 1 },
  taskset: { skip: 1 },
  setarch: { skip: 1 },
  faketime: { skip: 1 },
  strace: { syntax: "e= o= p= s= u= E= P=" },
  ltrace: { syntax: "e= o= p= s= u=" },
  caffeinate: { syntax: "t= w=" },
  unshare: { syntax: "w|wd|chdir= S|setuid= G|setgid=" },
  setpriv: { syntax: "reuid= regid= groups= inh-caps= pdeathsig=" },
  watch: { syntax: "n|interval= d?", joins: true },
  npx: { syntax: "c|call|command= p|package=" },
  direnv: { subcommand: "exec", skip: 2 },
  npm: EXEC,
  pnpm: EXEC,
  yarn: EXEC,
  bundle: EXEC,
  uv: RUN,
  poetry: RUN,
  pipenv: RUN,
  conda: RUN,
  busybox: PLAIN,
  chronic: PLAIN,
  "cross-env": PLAIN,
  eatmydata: PLAIN,
  fakeroot: PLAIN,
  nohup: PLAIN,
  prlimit: PLAIN,
  setsid: PLAIN,
  "ssh-agent": PLAIN,
  unbuffer: PLAIN,
  "xvfb-run": PLAIN,
};

/** A wrapper's options, with the command as the operands. Options may follow an operand: `flock file -c text`. */
function parseWrapper(
  { syntax = "", skip = 0, subcommand }: Wrapper,
  args: readonly string[],
): Options | undefined {
  const options = parseOptions(args, syntax, true);
  if (subcommand && options.operands[0] !== subcommand) return undefined;
  if (options.operands[0] === "-") options.given.set("ignore-environment", options.operands.shift() ?? "");
  for (let skipped = 0; skipped < skip; skipped++) {
    const more = parseOptions(options.operands.slice(1), syntax, true);
    for (const [name, value] of more.given) options.given.set(name, value);
    options.operands = more.operands;
  }
  return options;
}

function wrap(wrapper: Wrapper): Program {
  return async (args, start, scope) => {
    const options = parseWrapper(wrapper, wrapper.prepare?.(args, start) ?? args);
    if (!options) return runOpaque(start, scope);
    if (hasAny(options, "help version idle")) return endedSomehow(start);

    let state: State = { ...start, cwd: joinPath(start.cwd, options.given.get("chdir") ?? "") };
    if (hasAny(options, "ignore-environment")) state = { ...state, inherited: {}, variables: undefined };
    for (const name of valuesGiven(options, "unset")) state = assign(state, name, [], false);
    const words = options.operands;
    const first = words.findIndex((word) => !/^\w+=/.test(word));
    for (const [name, value = ""] of words.slice(0, Math.max(first, 0)).map(splitAssignment)) {
      state = assign(state, name, [value], true);
    }
    const argv = first < 0 ? [] : words.slice(first);
    const text = options.given.get("command") ?? (wrapper.joins && argv.join(" "));
    const outcomes = await (text ? inNewShell(text, ["sh"], state, scope) : inChild(argv, state, scope));
    // The wrapper itself may fail.
    return outcomes.map(({ stdout }) => ({ ...start, stdout, status: "either" }));
  };
}

/** The programs that run the command given as their arguments. */
export const WRAPPER_PROGRAMS: Record<string, Program> = Object.fromEntries(
  Object.entries(WRAPPERS).map(([name, wrapper]) => [name, wrap(wrapper)]),
);
