import { filesRunBy, scriptsBehind } from "./scripts.js";

const STRING_PAIR = /"([\w:.-]+)"\s*:\s*("(?:[^"\\\n]|\\.)*")/g;

type Fields = Record<string, unknown>;

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The caller has its own way with text that is not JSON.
    return undefined;
  }
}

const fieldsOf = (value: unknown): Fields =>
  typeof value === "object" && value !== null ? (value as Fields) : {};

/** One protected field of a JSON file. */
interface Field {
  /** In a form to compare. Undefined if there is no such field. */
  value: string | undefined;
  /** For a script: the files that it runs. */
  runs: string[];
}

/** Reads a field such as "jest" or "scripts.test". */
export function readField(text: string, field: string): Field {
  // A broken package.json may be the very thing to repair, so its scripts are picked out as well as they can be.
  const salvage = (): Fields => ({
    scripts: Object.fromEntries(
      [...text.matchAll(STRING_PAIR)].map(([, key, value = ""]) => [key, parse(value)]),
    ),
  });
  const root = fieldsOf(parse(text) ?? salvage());
  if (!field.startsWith("scripts.")) {
    const found = field.split(".").reduce<unknown>((value, key) => fieldsOf(value)[key], root);
    return { value: JSON.stringify(found), runs: [] };
  }
  const scripts = Object.entries(scriptsBehind(field.slice("scripts.".length), fieldsOf(root.scripts)));
  return {
    value: scripts.length > 0 ? JSON.stringify(scripts.sort()) : undefined,
    runs: scripts.flatMap(([, command]) => filesRunBy(String(command))),
  };
}
