const isContinuation = (byte = 0): boolean => (byte & 0xc0) === 0x80;

function withoutCutEnd(head: Buffer): Buffer {
  let start = head.length - 1;
  while (start > head.length - 4 && isContinuation(head[start])) start--;
  // The leading ones of a character's first byte give its length.
  const length = Math.clz32(~((head[start] ?? 0) << 24));
  return start + length > head.length ? head.subarray(0, start) : head;
}

function withoutCutStart(tail: Buffer): Buffer {
  let start = 0;
  while (start < 3 && isContinuation(tail[start])) start++;
  return tail.subarray(start);
}

const gapNote = (bytes: number): string => `\n[... ${bytes} bytes left out ...]\n`;

/**
 * Joins the two ends of a stream of `total` bytes as text, with whole characters only. A note marks the gap,
 * and takes its room from the head, so that the result is never longer than the two ends.
 */
export function joinEnds(head: Buffer, tail: Buffer, total: number): string {
  const noteLength = gapNote(total).length;
  const hasRoom = head.length >= 2 * noteLength;
  const start = withoutCutEnd(hasRoom ? head.subarray(0, -noteLength) : head);
  const end = withoutCutStart(tail);
  return `${start}${hasRoom ? gapNote(total - start.length - end.length) : ""}${end}`;
}
