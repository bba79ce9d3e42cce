import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** A file's text: UTF-8, unless a byte order mark says UTF-16. A byte that does not decode becomes U+FFFD. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, "utf-8");
}
