/**
 * A copy of JSON data with U+FFFD for each half of a surrogate pair, which servers refuse. Cuts leave such halves, and
 * they stand for the bytes of a file name that is not UTF-8.
 */
export function wellFormed<T>(value: T): T {
  if (typeof value === "string") return value.replace(/\p{Surrogate}/gu, "\uFFFD") as T;
  if (Array.isArray(value)) return value.map(wellFormed) as T;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(wellFormed)) as T;
}
