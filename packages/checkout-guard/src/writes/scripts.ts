// Whether a script of sed, awk or perl does no more than turn its input into its output.

/** It can be read in only one way, or a match that fails would try every way. */
const BRACKET = String.raw`\[(?:\^|(?!\^))(?:\]|(?!\]))(?:\[:\w+:\]|(?!\[:\w+:\])[^\]\n])*\]`;
/** A regular expression, then any other text, up to the delimiter that the first group has captured. */
const PATTERN = String.raw`(?:(?!\1)(?:\\[^]|${BRACKET}|[^\\[\n]))*\1`;
const TEXT = String.raw`(?:(?!\1)(?:\\[^]|[^\\]))*\1`;

/** All that a sed script may hold, but `w`, `W` and `e`, as commands or as flags of `s`. */
const SED_PIECES = [
  /[\s;,!{}\d$~+IM\ufffe=pPdDnNgGhHxlqQzF]+/y,
  new RegExp(`(/)${PATTERN}`, "y"),
  new RegExp(String.raw`\\(.)${PATTERN}`, "y"),
  new RegExp(String.raw`s(.)${PATTERN}${TEXT}[gpiImM\d]*`, "y"),
  new RegExp(`y(.)${TEXT}${TEXT}`, "y"),
  /[aic](?:\\[\s\S]|[^\\\n])*\\?/y,
  /[rR#].*/y,
  /[:btT] *[\w-]*/y,
];

const MAX_SCRIPT = 16 * 1024;

/** Whether a script of sed writes no file and runs no command. */
export function sedOnlyFilters(script: string): boolean {
  if (script.length > MAX_SCRIPT) return false;
  for (let at = 0; at < script.length; ) {
    const piece = SED_PIECES.find((each) => {
      each.lastIndex = at;
      return each.test(script);
    });
    if (!piece) return false;
    at = piece.lastIndex;
  }
  return true;
}

const AWK_LITERALS = /"(?:\\.|[^"\\\n])*"|(?<=(?:^|[~(,!&|;{}\n])[ \t]{0,8})\/(?:\\.|[^/\\\n])+\//g;

/** Whether a script of awk has no redirection, pipe or `system`. */
export function awkOnlyFilters(script: string): boolean {
  if (script.length > MAX_SCRIPT) return false;
  const code = script.replace(AWK_LITERALS, "x").replaceAll("||", "&&");
  // Inside parentheses `>` compares. After `print` it names a file.
  const outside = code.replace(/\([^()]*\)/g, "x").replace(/(,|\\|&&)[ \t]*\n/g, " ");
  const redirects = outside.split(/[;}\n]/).some((part) => part.split("print").slice(1).join().includes(">"));
  return !redirects && !/system|[|@\uffff]/.test(code);
}

const PERL_SUBSTITUTION =
  /(?<![\w$@%&-])(?:s|tr|y)([/|#!,:~])(?:(?!\1)(?:\\[\s\S]|[^\\]))*\1(?:(?!\1)(?:\\[\s\S]|[^\\]))*\1[gimsxr]*(?!\w)/g;
const PERL_MATCH = /(?<=(?:^|if|unless|[~(;!]|\.\.|&&|\|\|)\s{0,8})\/(?:\\.|[^/\\])*\/[gimsx]*/g;
const PERL_WORDS =
  /^(print|printf|say|if|unless|and|or|not|next|last|chomp|eq|ne|lc|uc|length|BEGIN|END|undef)$/;

/** Whether a script of perl only matches, substitutes and prints. */
export function perlOnlyFilters(script: string): boolean {
  // These run code from inside a pattern or a string, or change which files are opened.
  if (script.length > MAX_SCRIPT || /@\{|\$\{\s*\\|\(\?\??\{|ARGV|\$\{?\^/.test(script)) return false;
  const code = script
    .replace(PERL_SUBSTITUTION, "")
    .replace(PERL_MATCH, "")
    .replace(/"(?:\\.|[^"\\])*"|[$@]\w+/g, "");
  return (
    !/[`\uffff]|<.*>/s.test(code) &&
    (code.match(/[A-Za-z_]\w*/g) ?? []).every((word) => PERL_WORDS.test(word))
  );
}
