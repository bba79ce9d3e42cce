// What the guard knows of programs is written as tables, with several names to a row.

/** The set of the words in a text. */
export function setOf(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

/** The same row under each of several names. */
export function each<Row>(names: string, row: Row): Record<string, Row> {
  return Object.fromEntries(Array.from(setOf(names), (name) => [name, row]));
}

/** A table's row for a word of the command, which may be one that every object has, such as `constructor`. */
export function rowOf<Row>(table: Record<string, Row>, name: string): Row | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}
