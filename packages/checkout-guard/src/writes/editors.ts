import { each } from "../model/lookup.js";
import { hasAny, type Options, parseOptions, valuesGiven } from "../model/options.js";
import { ANYTHING, NOTHING, type Rule, type Writes } from "./rule.js";
import { awkOnlyFilters, perlOnlyFilters, sedOnlyFilters } from "./scripts.js";

/** An edit in place replaces a link or writes through it, as the program and its options have it. */
function inPlace(files: readonly string[], suffix = ""): Writes {
  if (/[*/]/.test(suffix)) return ANYTHING;
  return { contents: files, entries: suffix ? [...files, ...files.map((file) => file + suffix)] : files };
}

/** A script comes from `-e`, or else is the first operand. */
function scriptAndFiles(options: Options): [script: string, files: string[]] {
  const [first = "", ...rest] = options.operands;
  const given = valuesGiven(options, "expression");
  return given.length > 0 ? [given.join("\n"), options.operands] : [first, rest];
}

const SED = "e|expression= f|file= i|in-place? I? l|line-length=";

const sed: Rule = {
  syntax: SED,
  unless: "file I",
  writes(_, { args }) {
    // BSD's sed takes its empty suffix as a word of its own.
    const options = parseOptions(
      args.filter((arg, index) => arg !== "" || !/^-\w*i$/.test(args[index - 1] ?? "")),
      SED,
    );
    const [script, files] = scriptAndFiles(options);
    if (!sedOnlyFilters(script)) return ANYTHING;
    return hasAny(options, "in-place") ? inPlace(files, options.given.get("in-place")) : NOTHING;
  },
};

const awk: Rule = {
  syntax:
    "F= v= f|file= e|source|expression= i|include= l|load= E|exec= d|dump-variables? o|pretty-print? p|profile?",
  unless: "file load exec dump-variables pretty-print profile",
  writes(options) {
    const [script, files] = scriptAndFiles(options);
    const libraries = valuesGiven(options, "include");
    if (!awkOnlyFilters(script) || libraries.some((name) => name !== "inplace")) return ANYTHING;
    if (libraries.length === 0) return NOTHING;
    return /suffix/i.test(options.all.join())
      ? ANYTHING
      : inPlace(files.filter((file) => !/^\w+=/.test(file)));
  },
};

const perl: Rule = {
  syntax: "e|E|expression= i? F? C? I= M= m= x? d?",
  unless: "M m x d",
  writes(options) {
    const [script, files] = scriptAndFiles(options);
    if (!hasAny(options, "expression") || !perlOnlyFilters(script)) return ANYTHING;
    // perl opens a name such as `>out` or `tool|` as it reads.
    if (files.some((file) => /^\s*[>+|]|\|\s*$/.test(file))) return ANYTHING;
    return hasAny(options, "i") ? inPlace(files, options.given.get("i")) : NOTHING;
  },
};

const sqlite: Rule = {
  writes({ all, operands: [database, ...statements] }, { state }) {
    const sql = [...statements, state.stdin].join("\n");
    const contents = database === ":memory:" ? [] : [database];
    const dots = sql.match(/(?<=^[ \t]*\.)\w+/gm) ?? [];
    const plain = dots.every((name) => /^(tables|schema|dump|headers?|mode|indexes|quit|exit)$/.test(name));
    if (
      all.length > 0 ||
      !plain ||
      /\b(attach|vacuum\s+into|writefile|load_extension|edit)\b|\uffff/i.test(sql)
    )
      return { ...ANYTHING, contents };
    const sides = ["-journal", "-wal", "-shm"].flatMap((end) => contents.map((path) => path && path + end));
    return { contents: [...contents, ...sides] };
  },
};

/** The programs that change the files that they are given. */
export const EDITORS: Record<string, Rule> = {
  ...each("sed gsed", sed),
  ...each("awk gawk mawk nawk", awk),
  perl,
  sqlite3: sqlite,
  sd: {
    syntax: "p|preview f|flags= n|max-replacements=",
    writes: (options) => (hasAny(options, "preview") ? NOTHING : inPlace(options.operands.slice(2))),
  },
  ...each<Rule>("dos2unix unix2dos", { syntax: "c=", writes: ({ operands }) => inPlace(operands) }),
  sponge: { writes: ({ operands }) => inPlace(operands) },
};
