/** A parsed line. Records are objects, so that no part of one is valid JSON. */
export type JsonObject = Record<string, unknown>;

/** The byte that ends a line. */
export const NEWLINE = 0x0a;

/**
 * Starts every append. JSON allows it before a value and `JSON.stringify` never emits it, so a reader can
 * find where an append begins even after another writer's torn record, and writers need no lock.
 */
export const APPEND_MARK = "\t";

/** One line for each record. Throws before anything is written if one is not a JSON object. */
export function toLines(records: readonly object[]): string {
  if (!Array.isArray(records)) throw new TypeError(`records must be an array, not ${typeof records}.`);
  let lines = "";
  for (const [index, record] of records.entries()) {
    const json: string | undefined = JSON.stringify(record);
    if (!json?.startsWith("{")) throw new TypeError(`records[${index}] must be a JSON object.`);
    lines += `${json}\n`;
  }
  return lines;
}

/** The object in `text`, or `undefined` if it holds anything else. */
export function parseObject(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text);
    const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
    return isObject ? (value as JsonObject) : undefined;
  } catch {
    // The caller decides whether this is a torn record or damage.
    return undefined;
  }
}

/** The records in a line. Other text is `damaged`, unless a writer has marked it as torn with a tab of its own. */
export function parseLine(line: string): { records: JsonObject[]; damaged: boolean } {
  const whole = parseObject(line);
  if (whole) return { records: [whole], damaged: false };
  // `trim` also removes a byte order mark.
  const pieces = line.split(APPEND_MARK).map((piece) => piece.trim());
  const parsed = pieces.map((piece) => (piece === "" ? null : parseObject(piece)));
  const damaged = parsed.some((record, index) => record === undefined && parsed[index + 1] !== null);
  return { records: parsed.filter((record) => record != null), damaged };
}
