import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { filesRunBy, scriptsBehind } from "./scripts.js";

type Fields = Record<string, unknown>;

/** The protected fields of one file. */
interface FieldValues {
  /** In a form to compare. Undefined if the file has none of the fields. */
  content: string | undefined;
  /** The files that its protected scripts run. */
  runs: string[];
}

const STRING_PAIR = /"([\w:.-]+)"\s*:\s*("(?:[^"\\\n]|\\.)*")/g;

/** How to find a field, by the file's extension. Any other file is JSON. */
const READERS: [RegExp, (text: string, field: string) => unknown][] = [
  [/\.toml$/, tomlField],
  [/\.(cfg|ini)$/, iniSections],
  [/(\.xml|proj)$/, xmlElements],
];

/** Reads fields such as "scripts.test" of a package.json, "tool.ruff" of a pyproject.toml, or "mypy" of a setup.cfg. */
export function readFields(path: string, text: string, fields: string[]): FieldValues {
  const read = READERS.find(([extension]) => extension.test(path))?.[1];
  const runs: string[] = [];
  const values = fields.map((field) => {
    if (read) return read(text, field);
    if (!field.startsWith("scripts.")) return pick(parseJsonc(text), field);
    const scripts = Object.entries(scriptsBehind(field.slice("scripts.".length), readScripts(text)));
    runs.push(...scripts.flatMap(([, command]) => filesRunBy(String(command))));
    return scripts.length > 0 ? scripts.sort() : undefined;
  });
  return { content: values.some((value) => value !== undefined) ? JSON.stringify(values) : undefined, runs };
}

/** A package.json's scripts. A broken one may be the very thing to repair, so they are picked out as well as they can be. */
export function readScripts(text: string): Fields {
  const salvage = (): Fields =>
    Object.fromEntries(
      Array.from(text.matchAll(STRING_PAIR), ([, key, value = ""]) => [key, parseJsonc(value)]),
    );
  const whole = orNothing(() => JSON.parse(text));
  return whole === undefined ? salvage() : fieldsOf(fieldsOf(whole).scripts);
}

/**
 * A broken file is read a table at a time, so that mending one table is no change to another. If the protected table
 * is the broken one, its text is compared.
 */
function tomlField(text: string, field: string): unknown {
  const parse = (toml: string): unknown => orNothing(() => parseToml(toml, { integersAsBigInt: false }));
  const whole = parse(text);
  if (whole) return pick(whole, field);
  return pick(parse(sectionsOf(text).filter(parse).join("")), field) ?? iniSections(text, field);
}

/** Also the sections below the name, such as `[mypy-vendor.*]` and `[coverage:run]`. Comments and blank lines are noise. */
function iniSections(text: string, name: string): string[] | undefined {
  const isMeant = (section: string): boolean =>
    [..."]-:."].some((end) => section.trimStart().startsWith(`[${name}${end}`));
  const lines = sectionsOf(text)
    .filter(isMeant)
    .flatMap((section) => section.split("\n"));
  return lines.length > 0
    ? lines.map((line) => line.trimEnd()).filter((line) => /^\s*[^\s#;]/.test(line))
    : undefined;
}

function xmlElements(text: string, name: string): string[] | undefined {
  const tag = name.replace(/\W/g, "\\$&");
  const elements = text.match(new RegExp(`<${tag}(?=[\\s/>])(?:[^>]*/>|.*?</${tag}>)`, "gs"));
  return elements?.map((element) => element.replace(/\s+/g, " "));
}

function sectionsOf(text: string): string[] {
  return text.split(/^(?=[ \t]*\[+[\w"'][^\n,]*\][ \t]*(?:[#;].*)?\r?$)/m);
}

function pick(root: unknown, field: string): unknown {
  return field.split(".").reduce((value, key) => fieldsOf(value)[key], root);
}

function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

function orNothing(parse: () => unknown): unknown {
  try {
    return parse();
  } catch {
    // Each caller has its own way with a broken file.
    return undefined;
  }
}
