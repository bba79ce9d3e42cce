import { hasAny, parseOptions, valuesGiven } from "../model/options.js";
import { ANYTHING, NOTHING, type Rule } from "./rule.js";

const TAR = `f|file= C|directory= T|files-from= X|exclude-from= exclude= strip-components= c|create x|extract|get t|list
  O|to-stdout`;
/** tar has many options that write elsewhere or run a program, so only these are taken. */
const TAR_PLAIN =
  /^([zjJvap]|gzip|verbose|file|directory|files-from|exclude.*|strip-components|create|get|list|to-stdout)$/;

const tar: Rule = {
  writes(_, { args }) {
    const [first = "", ...rest] = args;
    const options = parseOptions(/^[a-zA-Z]*f$/.test(first) ? [`-${first}`, ...rest] : args, TAR);
    if (!options.all.every(([name]) => TAR_PLAIN.test(name))) return ANYTHING;
    if (hasAny(options, "create"))
      return { contents: valuesGiven(options, "file").filter((to) => to !== "-") };
    if (hasAny(options, "list to-stdout")) return NOTHING;
    const folders = valuesGiven(options, "directory");
    const whole = hasAny(options, "get") && options.operands.length === 0;
    return whole && folders.length === 1 ? { contents: folders } : ANYTHING;
  },
};

/** A program that puts `FILE.gz` in the place of `FILE`, or the other way round. */
function compressor(suffix: string, unpacks = false): Rule {
  return {
    syntax: "c|stdout d|decompress l|list t|test S|suffix= N|name r|recursive",
    unless: "suffix name recursive",
    writes(options) {
      const files = options.operands;
      if (hasAny(options, "stdout list test")) return NOTHING;
      if (!unpacks && !hasAny(options, "decompress"))
        return { entries: files.flatMap((f) => [f, f + suffix]) };
      if (!files.every((file) => file.endsWith(suffix))) return ANYTHING;
      return { entries: files.flatMap((file) => [file, file.slice(0, -suffix.length)]) };
    },
  };
}

const CURL = `o|output= D|dump-header= c|cookie-jar= H|header= X|request= d|data= data-raw= data-binary= data-urlencode=
  json= F|form= u|user= A|user-agent= m|max-time= connect-timeout= retry= w|write-out= b|cookie= s|silent S|show-error
  L|location f|fail i|include I|head v|verbose k|insecure G|get compressed`;

/** The programs that pack, unpack and fetch files. */
export const ARCHIVERS: Record<string, Rule> = {
  tar,
  gzip: compressor(".gz"),
  gunzip: compressor(".gz", true),
  bzip2: compressor(".bz2"),
  xz: compressor(".xz"),
  unzip: {
    syntax: "d= P=",
    unless: ": T",
    writes(options) {
      return hasAny(options, "l p t v Z") ? NOTHING : { contents: [options.given.get("d") ?? "."] };
    },
  },
  zip: {
    writes({ all, operands: [archive = "-"] }) {
      if (!all.every(([name]) => /^[rqjyXx\d]$/.test(name))) return ANYTHING;
      return archive === "-" ? NOTHING : { contents: [archive, `${archive}.zip`], entries: [archive] };
    },
  },
  curl: {
    syntax: CURL,
    writes(options) {
      const known = new Set(CURL.split(/[\s|=]+/));
      const files = ["output", "dump-header", "cookie-jar"].flatMap((name) => valuesGiven(options, name));
      const plain = options.all.every(([name, value]) => known.has(name) && !/%output|#\d/.test(value));
      return plain ? { contents: files.filter((file) => file !== "-") } : ANYTHING;
    },
  },
  wget: {
    syntax: "O|output-document= q|quiet",
    writes({ all, given }) {
      const file = given.get("output-document");
      if (!file || all.some(([name]) => name !== "quiet" && name !== "output-document")) return ANYTHING;
      return file === "-" ? NOTHING : { contents: [file] };
    },
  },
};
