/** A piece of a file, and what takes its place. */
export interface Replacement {
  path: string;
  from: string;
  to: string;
  all: boolean;
}

/**
 * Replaces the one exact match of `from`, or all of them. LF and CRLF count as the same, since the model is not
 * shown the difference, and new lines end as the line that they go into. Undefined if there is no match; throws if there are several.
 */
export function replaceText(text: string, { path, all, ...change }: Replacement): string | undefined {
  const [plain, from, to] = [withLf(text), withLf(change.from), withLf(change.to)];
  const starts = findAll(plain, from, all ? from.length : 1);
  if (starts.length === 0) return undefined;
  if (starts.length > 1 && !all) {
    const lines = starts.slice(0, 10).map((start) => plain.slice(0, start).split("\n").length);
    throw new Error(
      `old_string is in ${path} ${starts.length} times (lines ${lines.join(", ")}${starts.length > 10 ? ", …" : ""}). Add surrounding lines to pick one, or set replace_all.`,
    );
  }

  // The context that both share is left alone, so it keeps its endings in a file that mixes them.
  const head = sharedLength(from, to, (index) => index);
  const tail = sharedLength(from.slice(head), to.slice(head), (index) => -1 - index);
  const inserted = to.slice(head, to.length - tail);
  const offsetInText = offsetMapper(text);
  let result = "";
  let copied = 0;
  for (const start of starts) {
    const begin = offsetInText(start + head);
    result += text.slice(copied, begin);
    result +=
      inserted.includes("\n") && endsInCrlf(text, begin) ? inserted.replaceAll("\n", "\r\n") : inserted;
    copied = offsetInText(start + from.length - tail);
  }
  return result + text.slice(copied);
}

/** `text` with LF for each CRLF. */
export function withLf(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

function findAll(text: string, part: string, stride: number): number[] {
  const starts: number[] = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + stride)) starts.push(at);
  return starts;
}

function sharedLength(a: string, b: string, position: (index: number) => number): number {
  let length = 0;
  while (length < a.length && a.at(position(length)) === b.at(position(length))) length++;
  return length;
}

/** Turns offsets into `withLf(text)`, asked for in rising order, into offsets into `text`. */
function offsetMapper(text: string): (offset: number) => number {
  let plain = 0;
  let actual = 0;
  return (offset) => {
    for (; plain < offset; plain++) actual += text.startsWith("\r\n", actual) ? 2 : 1;
    return actual;
  };
}

/** A last line with no ending goes by the line before it. */
function endsInCrlf(text: string, offset: number): boolean {
  const end = text.indexOf("\n", offset);
  return text[(end >= 0 ? end : text.lastIndexOf("\n")) - 1] === "\r";
}
