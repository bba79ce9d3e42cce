/** A command line, split the way `getopt_long` and git split it. */
export interface Options {
  /** The options given, under their last listed name, with the last value ("" for none). */
  given: Map<string, string>;
  /** Every option in order, repeats too. */
  all: [name: string, value: string][];
  operands: string[];
  /** How many operands came before `--`, if there was one. */
  separator?: number;
}

interface Option {
  name: string;
  value: "none" | "required" | "attached";
}

const syntaxes = new Map<string, Map<string, Option>>();

function compile(syntax: string): Map<string, Option> {
  const options = syntaxes.get(syntax) ?? new Map<string, Option>();
  if (syntaxes.has(syntax)) return options;
  for (const entry of syntax.split(/\s+/).filter(Boolean)) {
    const names = entry.replace(/[=?]$/, "").split("|");
    const value = entry.endsWith("=") ? "required" : entry.endsWith("?") ? "attached" : "none";
    for (const name of names) options.set(name, { name: names.at(-1) ?? name, value });
  }
  syntaxes.set(syntax, options);
  return options;
}

function findLong(options: Map<string, Option>, name: string): Option | undefined {
  if (name.length > 1 && options.has(name)) return options.get(name);
  return [...options].find(([full]) => full.length > 1 && name !== "" && full.startsWith(name))?.[1];
}

/**
 * Splits arguments, with bundles (`-fd`), abbreviations (`--har`) and negations (`--no-force`).
 * `syntax` lists the options that matter or take a value: `f|force`, `s|source=` (takes a value), `t|track?`
 * (takes one only if attached). Others are taken for flags. With `leading`, the first operand ends the options.
 */
export function parseOptions(args: readonly string[], syntax: string, leading = false): Options {
  const options = compile(syntax);
  const result: Options = { given: new Map(), all: [], operands: [] };
  let index = 0;
  const add = (option: Option, attached: string | undefined): void => {
    const value = attached ?? (option.value === "required" ? (args[index++] ?? "") : "");
    result.given.set(option.name, value);
    result.all.push([option.name, value]);
  };
  while (index < args.length) {
    const arg = args[index++] ?? "";
    if (arg === "--" || arg === "--end-of-options") {
      if (arg === "--") result.separator = result.operands.length;
      break;
    }
    if (arg.startsWith("--")) {
      const equals = arg.indexOf("=");
      const name = arg.slice(2, equals < 0 ? undefined : equals);
      const option = findLong(options, name);
      const negated = !option && name.startsWith("no-") ? findLong(options, name.slice(3)) : undefined;
      if (negated) result.given.delete(negated.name);
      else add(option ?? { name, value: "none" }, equals < 0 ? undefined : arg.slice(equals + 1));
    } else if (arg.startsWith("-") && arg !== "-") {
      for (let at = 1; at < arg.length; at++) {
        const option = options.get(arg.charAt(at)) ?? { name: arg.charAt(at), value: "none" };
        add(option, option.value === "none" ? undefined : arg.slice(at + 1) || undefined);
        if (option.value !== "none") break;
      }
    } else {
      result.operands.push(arg);
      if (leading) break;
    }
  }
  result.operands = result.operands.concat(args.slice(index));
  return result;
}

/** Whether any of the space-separated options was given. */
export function hasAny({ given }: Options, names: string): boolean {
  return names.split(" ").some((name) => given.has(name));
}

/** Each value of an option that may be repeated. */
export function valuesGiven({ all }: Options, option: string): string[] {
  return all.filter(([name]) => name === option).map(([, value]) => value);
}

/** Splits `name=value`. */
export function splitAssignment(text: string): [name: string, value: string | undefined] {
  const equals = text.indexOf("=");
  return equals < 0 ? [text, undefined] : [text.slice(0, equals), text.slice(equals + 1)];
}
