import type { Answer, Desk } from "../desk.js";
import { type Status, wordStatus } from "../wording/status.js";

/** Each dirty file with its owners, whichever agent they are, and what needs a decision. */
export async function status(desk: Omit<Desk, "confirm">): Promise<Answer<Status>> {
  const { guard, call } = desk;
  const files = await guard.status(call);
  const needsDetail = files.some(
    ({ conflict, owners }) => conflict || owners.some(({ presumed }) => presumed),
  );
  const { conflictLines = [], presumed = [] } = needsDetail
    ? await guard.changes({ ...call, all: true })
    : {};
  const data = { files, conflictLines, presumed };
  return { data, lines: wordStatus(data, desk) };
}
