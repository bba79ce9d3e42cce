// Phones curl quotes, and turn two hyphens into a dash.
const WORD = /^(?:"([^"]*)"|'([^']*)'|“([^”]*)”|(\S+))(?:\s+|$)/;
const FLAG = /^(?:--|—)/;
const OPTION = /^(?:--|—)([a-z]+)(?:=|\s+|$)/;

/** Splits off the first word, which may be quoted. The rest stays exactly as it was typed. */
export function takeWord(text: string): [word: string, rest: string] {
  const [taken = "", ...forms] = WORD.exec(text) ?? [];
  return [forms.find((form) => form !== undefined) ?? "", text.slice(taken.length)];
}

/** Splits off the leading `--name value` options. Each may be given many times. */
export function takeOptions<Name extends string>(
  text: string,
  ...names: Name[]
): [options: Record<Name, string[]>, rest: string] {
  const options = Object.fromEntries(names.map((name) => [name, [] as string[]])) as Record<Name, string[]>;
  let rest = text;
  for (let match = OPTION.exec(rest); match; match = OPTION.exec(rest)) {
    const name = names.find((known) => known === match[1]);
    if (!name) throw noSuchOption(match[1] ?? "", names);
    const [value, after] = takeWord(rest.slice(match[0].length));
    if (value === "") throw new Error(`--${name} needs a value.`);
    options[name].push(value);
    rest = after;
  }
  return [options, rest];
}

/** Splits off the flags, wherever they stand. */
export function takeFlags(text: string, ...names: string[]): [flags: Set<string>, rest: string] {
  const words = text.split(/\s+/);
  const flags = new Set(words.filter((word) => FLAG.test(word)).map((word) => word.replace(FLAG, "")));
  const unknown = [...flags].find((flag) => !names.includes(flag));
  if (unknown !== undefined) throw noSuchOption(unknown, names);
  return [flags, words.filter((word) => !FLAG.test(word)).join(" ")];
}

/** `text` without the quotes around it, if it is one quoted word. */
export function unquoted(text: string): string {
  const [word, rest] = takeWord(text);
  return rest === "" ? word : text;
}

function noSuchOption(given: string, names: string[]): Error {
  return new Error(
    `There is no option --${given}. There is ${names.map((name) => `--${name}`).join(" and ")}.`,
  );
}
