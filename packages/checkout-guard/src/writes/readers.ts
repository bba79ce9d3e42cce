import { each, setOf } from "../model/lookup.js";
import { hasAny, type Options, valuesGiven } from "../model/options.js";
import { ANYTHING, NOTHING, type Rule } from "./rule.js";

/** Programs that write no file and run no other program, whatever their arguments. */
export const READ_ONLY =
  setOf(`arch b2sum base32 basename bat bc cal cat cksum cmp col colrm column comm cut cygpath
  date df diff diff3 dirname dirs du echo egrep expand expr factor fgrep fmt fold free getconf getent grep groups hash
  head hexdump hostname id jobs join jq locale logname ls lsof md5 md5sum more netstat nl nproc numfmt od paste pgrep
  pidof pr printenv printf ps readelf readlink realpath rev seq sha1sum sha224sum sha256sum sha384sum sha512sum shasum
  sleep ss stat strings sum sw_vers sync tac tail tput tr tsort tty ulimit umask uname unexpand uptime uuidgen wait wc
  whereis whoami wslpath xzcat yes zcat bzcat zgrep zipinfo envsubst clear nm objdump ldd`);

/** A reader that an option can send to a file. The option's last name is `output`. */
function withOutput(syntax: string, unless?: string): Rule {
  return { syntax, unless, writes: (options) => ({ contents: valuesGiven(options, "output") }) };
}

/** A reader whose second operand is its output. */
function intoSecond(syntax: string): Rule {
  return {
    syntax,
    writes: ({ operands }) => ({ contents: operands.slice(1).filter((path) => path !== "-") }),
  };
}

/** A reader, but for some options. */
function reader(syntax: string, unless: string): Rule {
  return { syntax, unless, writes: () => NOTHING };
}

/** Whether the operands start with one of the comma-separated subcommands. */
export function startsWithOneOf({ operands }: Options, subcommands: string): boolean {
  const line = `${operands.join(" ")} `;
  return subcommands.split(/,\s*/).some((subcommand) => line.startsWith(`${subcommand} `));
}

const NPM_QUERIES = "ls, list, view, info, outdated, why, explain, root, bin, config get, pkg get, whoami";
const FORGE_QUERIES = `pr view, pr list, pr diff, pr checks, pr status, mr view, mr list, mr diff, issue view,
  issue list, issue status, repo view, run view, run list, release view, release list, workflow list, search, api,
  auth status`;

/** The subcommands with which a program only reports. It may still fill a cache of its own in the home folder. */
export const QUERIES: Record<string, string> = {
  ...each("npm pnpm yarn", NPM_QUERIES),
  ...each("pip pip3", "list, show, freeze, check"),
  ...each("gh glab", FORGE_QUERIES),
  ...each("docker podman", "ps, images, logs, inspect, version, info, compose ps, compose logs"),
  kubectl: "get, describe, logs, version",
  go: "version, doc",
  brew: "list, info",
  gem: "list",
  rustup: "show",
};

/** Readers that write, or run another program, if they are told to. */
export const READERS: Record<string, Rule> = {
  sort: withOutput("o|output= k|key= t|field-separator= S= T= compress-program=", "compress-program"),
  shuf: withOutput("o|output= n= i="),
  tree: withOutput("o|output= L= I= P= H= T=", "R"),
  iconv: withOutput("o|output= f|from-code= t|to-code="),
  base64: withOutput("o|output= w|wrap="),
  xmllint: withOutput("o|output= xpath= schema= shell", "shell"),
  uniq: intoSecond("f|skip-fields= s|skip-chars= w|check-chars="),
  xxd: intoSecond("l= s= c= g= o= n="),
  "json.tool": intoSecond("indent="),
  rg: reader("e|regexp= g|glob= t|type= T= r|replace= pretty pre= hostname-bin=", "pre hostname-bin"),
  ag: reader("pager=", "pager"),
  ...each("fd fdfind", reader("x|exec X|exec-batch e|extension= t|type= E|exclude=", "exec exec-batch")),
  file: reader("C|compile", "compile"),
  less: reader("o|log-file= O|LOG-FILE=", "log-file LOG-FILE"),
  yq: {
    syntax: "i|inplace in-place s|split-exp= o|output-format= p|input-format= I|indent=",
    unless: "split-exp",
    writes(options) {
      const files = options.operands.slice(/^(e|ea|eval|eval-all)$/.test(options.operands[0] ?? "") ? 2 : 1);
      if (!hasAny(options, "inplace in-place")) return NOTHING;
      return files.length > 0 ? { contents: files, entries: files } : ANYTHING;
    },
  },
};
