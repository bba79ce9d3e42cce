import { writeFileAtomic } from "@handrail/durable-file";
import { readText } from "../checkout/files.js";

/** The version of each JSON file in the state folder. Those of "record" and "steps" are only read, to import them. */
const VERSIONS = { fold: 1, journal: 1, record: 1, steps: 1 };

type Format = keyof typeof VERSIONS;

/** Reads a JSON file of the state folder. One that is missing, damaged or of another version gives `undefined`. */
export async function readJson<T>(file: string, format: Format): Promise<T | undefined> {
  const text = await readText(file);
  try {
    const stored: { version?: unknown; format?: unknown; data?: T } | null = JSON.parse(text ?? "null");
    const isOurs = stored?.version === VERSIONS[format] && stored.format === `commit-guard/${format}`;
    return isOurs ? stored.data : undefined;
  } catch {
    return undefined;
  }
}

/** Replaces a JSON file of the state folder all at once. */
export function writeJson(file: string, format: Format, data: object): Promise<void> {
  const text = `${JSON.stringify({ version: VERSIONS[format], format: `commit-guard/${format}`, data })}\n`;
  return writeFileAtomic(file, text, { mode: 0o600, sync: format !== "fold" });
}
