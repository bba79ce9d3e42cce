/**
 * An immutable map. It is a search tree ordered by a hash of the name, so a change copies only one branch and a
 * script with thousands of variables is not quadratic.
 */
export type Table<Value> =
  | undefined
  | {
      readonly name: string;
      readonly hash: number;
      readonly value: Value;
      readonly low: Table<Value>;
      readonly high: Table<Value>;
    };

function hashOf(name: string): number {
  let hash = 0;
  for (let index = 0; index < name.length; index++) {
    hash = Math.imul(hash ^ name.charCodeAt(index), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}

/** The value under a name. */
export function lookUp<Value>(table: Table<Value>, name: string): Value | undefined {
  const hash = hashOf(name);
  let node = table;
  while (node && node.name !== name) node = hash < node.hash ? node.low : node.high;
  return node?.value;
}

/** A table like the given one, with `value` under `name`. */
export function put<Value>(
  table: Table<Value>,
  name: string,
  value: Value,
  hash = hashOf(name),
): Table<Value> {
  if (!table) return { name, hash, value, low: undefined, high: undefined };
  if (table.name === name) return { ...table, value };
  return hash < table.hash
    ? { ...table, low: put(table.low, name, value, hash) }
    : { ...table, high: put(table.high, name, value, hash) };
}

/** The names in a table, less those in branches that it shares with `other`. */
export function namesIn<Value>(table: Table<Value>, other?: Table<Value>): string[] {
  if (!table || table === other) return [];
  return [table.name, ...namesIn(table.low, other?.low), ...namesIn(table.high, other?.high)];
}
