import { createHash } from "node:crypto";
import { checkText } from "../check-text.js";

const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/;
// Leaves room for our suffixes within the 143 bytes that an encrypted home folder allows.
const MAX_LENGTH = 120;
const READABLE_LENGTH = 48;

/**
 * The file name, without extension, for a session id. Different ids get different names on every disk, since a
 * name has no capitals and nothing but ASCII. An id of `a-z`, `0-9`, `_` and `-` is its own name.
 */
export function encodeSessionId(id: string): string {
  checkText("id", id);
  const name = id.replace(WINDOWS_DEVICE.test(id) ? /^./ : /[^a-z0-9_-]/g, escapeUnit);
  if (name.length <= MAX_LENGTH) return name;
  return `${name.slice(0, READABLE_LENGTH)}~${createHash("sha256").update(name).digest("hex")}`;
}

// By UTF-16 unit: UTF-8 would give all lone surrogates the same bytes.
function escapeUnit(unit: string): string {
  const hex = unit.charCodeAt(0).toString(16);
  return hex.length <= 2 ? `%${hex.padStart(2, "0")}` : `%u${hex.padStart(4, "0")}`;
}
