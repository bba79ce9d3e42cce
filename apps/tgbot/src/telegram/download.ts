import { createReadStream } from "node:fs";
import { isAbsolute, join } from "node:path";
import { unlessMissing } from "@handrail/basics";
import { HttpError } from "grammy/web";
import { type Client, type Endpoint, forApi, retrying, TELEGRAM } from "./api.js";

const ATTEMPTS = 4;
const TIMEOUT_MS = 30_000;

const NO_FILE_URLS =
  "a Bot API server of your own keeps files on its disk; set TELEGRAM_API_FILES_DIR to its --dir, as this machine sees it";

/** Fetches a file that someone sent. Stops reading once it has more than `maxBytes`. */
export function download(
  api: Client,
  fileId: string,
  maxBytes: number,
  signal: AbortSignal,
): Promise<Buffer> {
  const { baseUrl, token, fetch } = api.endpoint;
  const attempt = async (): Promise<Buffer> => {
    const { file_path = "" } = await api.getFile(fileId, forApi(signal));
    const inTime = AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]);
    const path = pathOnDisk(file_path, api.endpoint);
    const stored = path && (await unlessMissing(read(createReadStream(path, { signal: inTime }), maxBytes)));
    if (stored) return stored;

    // Telegram serves the file, and so may a web server in front of one's own.
    const response = await fetch(`${baseUrl}/file/bot${token}/${file_path}`, { signal: inTime }).catch(
      temporary,
    );
    if (response.status === 404 && baseUrl !== TELEGRAM) throw new Error(`HTTP 404: ${NO_FILE_URLS}`);
    if (!response.ok) temporary(new Error(`HTTP ${response.status}`));
    return read(response.body ?? [], maxBytes).catch(temporary);
  };
  return retrying(attempt, ATTEMPTS, signal);
}

/** A self-hosted server keeps files in DIR/TOKEN. It gives the path from there, or with `--local` all of it. */
function pathOnDisk(filePath: string, { baseUrl, token, filesDir }: Endpoint): string | undefined {
  if (filesDir !== undefined) return join(filesDir, token, filePath.split(`/${token}/`).at(-1) ?? "");
  return baseUrl !== TELEGRAM && isAbsolute(filePath) ? filePath : undefined;
}

async function read(source: AsyncIterable<Uint8Array> | [], maxBytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of source) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) break;
  }
  return Buffer.concat(chunks);
}

function temporary(error: unknown): never {
  throw new HttpError("The download failed.", error);
}
