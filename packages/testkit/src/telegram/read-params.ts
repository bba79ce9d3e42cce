import type { IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import type { Params } from "./wire.js";

/** Reads a call's parameters from a JSON or multipart body. */
export async function readParams(request: IncomingMessage): Promise<Params> {
  const body = await text(request);
  const boundary = /boundary=(.+)/.exec(request.headers["content-type"] ?? "")?.[1];
  return boundary ? parseMultipart(body, boundary) : JSON.parse(body || "{}");
}

// Node's own form parser wants a space after each colon and quotes around file names; Telegram does not.
function parseMultipart(body: string, boundary: string): Params {
  const fields: Record<string, unknown> = {};
  for (const part of `\r\n${body}`.split(`\r\n--${boundary}`).slice(1, -1)) {
    const end = part.indexOf("\r\n\r\n");
    const [head, content] = [part.slice(0, end), part.slice(end + 4)];
    const field = /\bname="([^"]*)"/.exec(head)?.[1] ?? "";
    const name = /filename="?([^"\r\n]*)/.exec(head)?.[1];
    if (name !== undefined) fields[field] = { name, content };
    else fields[field] = field === "reply_markup" ? JSON.parse(content) : content;
  }
  const attached = /^attach:\/\/(.*)/.exec(String(fields.document))?.[1];
  return attached ? ({ ...fields, document: fields[attached] } as Params) : fields;
}
