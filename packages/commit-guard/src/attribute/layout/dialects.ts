/** What counts as layout in one kind of file. */
export interface Dialect {
  files: RegExp;
  /** "prose": only white space, and the sign of a bullet or an emphasis, is layout. "data": only the line ending is. */
  kind?: "prose" | "data";
  /** Comments start with `#`, rather than as in C. */
  hasHashComments?: true;
  /** Outside brackets, the indentation and the end of a line carry meaning. */
  isIndented?: true;
  /** The two kinds of quote differ in meaning. */
  keepsQuotes?: true;
  /** White space parts one word from the next even beside a sign, as in `rm / tmp`. */
  isSpaced?: true;
  /** Its formatters put brackets around an expression that they break over lines. */
  wrapsInBrackets?: true;
  /** It has regular expressions between slashes, `${}` in backticks, and arrow functions. */
  isScript?: true;
  /** Commas part the items of a list, and none follows the last. */
  isJson?: true;
}

const INDENTED = { hasHashComments: true, isIndented: true } as const;

const DIALECTS: Dialect[] = [
  { files: /\.([cm]?[jt]sx?|vue|svelte|astro)$/, isScript: true, wrapsInBrackets: true },
  { files: /\.(py[iwx]?|bzl|star)$|(^|\/)(BUILD(\.bazel)?|Snakefile)$/, ...INDENTED, wrapsInBrackets: true },
  { files: /\.(json[c5]?|webmanifest|ipynb)$/, isJson: true },
  { files: /\.(nim|coffee|gd)$/, ...INDENTED },
  { files: /\.ya?ml$/, ...INDENTED, isSpaced: true },
  {
    files: /\.(mk|mak)$|(^|\/)((GNU)?[Mm]akefile[^/]*|[Jj]ustfile)$/,
    ...INDENTED,
    keepsQuotes: true,
    isSpaced: true,
  },
  { files: /\.(hs|elm|fsx?|sass|styl|pug|haml|slim)$/, isIndented: true },
  {
    files: /\.(sh|bash|zsh|fish|ps1)$|(^|\/)(Dockerfile|\.env[^/]*)$/,
    hasHashComments: true,
    keepsQuotes: true,
    isSpaced: true,
  },
  { files: /\.(rb|toml|r|R|pl|exs?|tf|cmake)$/, hasHashComments: true },
  { files: /\.(sql|[ch]|cc|[ch]pp|cxx|m|cs|java|kts?|scala|go|rs|swift|zig)$/, keepsQuotes: true },
  { files: /\.(md|mdx|markdown|txt|rst|adoc|tex)$/, kind: "prose" },
  { files: /\.(csv|tsv|diff|patch)$/, kind: "data" },
];

/** The dialect of a file. Any other is read as if it were C. */
export function dialectOf(path: string): Dialect {
  return DIALECTS.find(({ files }) => files.test(path)) ?? { files: /^/ };
}
