/** Where servers put the text of an error, in the order in which it is looked for. */
const TEXT_FIELDS = ["error", "message", "detail", "msg", "errors"];

/** What a server said, from an error in any of the shapes in use: JSON at some depth, plain text or a proxy's page. */
export function wordsOf(error: unknown): string {
  if (typeof error === "string") return wordsOfText(error);
  if (Array.isArray(error)) return error.map(wordsOf).join("; ");
  if (typeof error !== "object" || error === null) return "";

  const fields = error as Record<string, unknown> & { metadata?: { raw?: unknown } };
  // Some put the status's name in `error` and the cause in `message`.
  const texts = TEXT_FIELDS.map((name) => wordsOf(fields[name]));
  // A validator names the field in `loc`. OpenRouter's own message is only "Provider returned error".
  const place = Array.isArray(fields.loc) ? fields.loc.join(".") : "";
  const said = new Set([place, ...texts, wordsOf(fields.metadata?.raw)].filter(Boolean));
  return said.size > 0 ? [...said].join(": ") : JSON.stringify(error);
}

function wordsOfText(text: string): string {
  if (/^\s*<(!doctype|html)/i.test(text))
    return /<title>([^<]*)/i.exec(text)?.[1] ?? text.replace(/<[^<>]*>/g, " ");
  try {
    return /^\s*[[{]/.test(text) ? wordsOf(JSON.parse(text)) : text;
  } catch {
    return text;
  }
}
