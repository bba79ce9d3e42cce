import type { State } from "../model/state.js";
import { splitStrings } from "./env.js";

/** A program that runs another. */
export interface Wrapper {
  /**
   * Its options, in the notation of `parseOptions`. These names have a meaning: `chdir`, `command` (shell text),
   * `unset`, `ignore-environment`, and `idle` for those with which nothing runs.
   */
  syntax?: string;
  /** How many operands come before the command, the subcommand included. */
  skip?: number;
  /** It is a wrapper only with this first operand. */
  subcommand?: RegExp;
  /** It joins the command's words and hands them to a shell. */
  joins?: true;
  /** What it writes by itself, beside the file of its option `output`. A launcher may install what it runs. */
  writes?: "check" | "anything" | "operand";
  /** Turns its arguments into those that it really parses. */
  prepare?: (args: readonly string[], state: State) => readonly string[];
}

const PLAIN: Wrapper = {};
const TIMEOUT: Wrapper = { syntax: "s|signal= k|kill-after=", skip: 1 };
const RUN: Wrapper = {
  subcommand: /^run$/,
  writes: "check",
  skip: 1,
  syntax: "C|directory|chdir= with= p|python= project= n|name= e=",
};
const EXEC: Wrapper = {
  subcommand: /^(exec|dlx|x)$/,
  writes: "check",
  skip: 1,
  syntax: "C|dir|cwd|chdir= c|call|command= p|package= F|filter=",
};
const LAUNCHER: Wrapper = { syntax: "c|call|command= p|package=", writes: "check" };
const COVERAGE: Wrapper = { syntax: "r|reporter= o|reports-dir=", writes: "check" };

/** The programs that run another, by name. */
export const WRAPPERS: Record<string, Wrapper> = {
  env: { syntax: "i|ignore-environment u|unset= C|chdir= a|argv0= P=", prepare: splitStrings },
  sudo: {
    syntax:
      "u|user= g|group= h|host= p|prompt= C= R|chroot= r|role= t|type= T= U= D|chdir= l|list|v|idle e|edit",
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
  flock: { syntax: "w|wait|timeout= E|conflict-exit-code= c|command=", skip: 1, writes: "operand" },
  script: { syntax: "c|command= E= I= O= B= T= m=", skip: 1, writes: "anything" },
  chrt: { skip: 1 },
  taskset: { skip: 1 },
  setarch: { skip: 1 },
  faketime: { skip: 1 },
  strace: { syntax: "e= o= p= s= u= E= P=", writes: "anything" },
  ltrace: { syntax: "e= o|output= p= s= u=" },
  caffeinate: { syntax: "t= w=" },
  unshare: { syntax: "w|wd|chdir= S|setuid= G|setgid=" },
  setpriv: { syntax: "reuid= regid= groups= inh-caps= pdeathsig=" },
  watch: { syntax: "n|interval= d?", joins: true },
  npx: LAUNCHER,
  bunx: LAUNCHER,
  uvx: { syntax: "from= with= p|python=", writes: "check" },
  c8: COVERAGE,
  nyc: COVERAGE,
  direnv: { subcommand: /^exec$/, skip: 2, writes: "anything" },
  npm: EXEC,
  pnpm: EXEC,
  yarn: EXEC,
  bun: EXEC,
  bundle: EXEC,
  uv: RUN,
  poetry: RUN,
  pipenv: RUN,
  pipx: RUN,
  pdm: RUN,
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
