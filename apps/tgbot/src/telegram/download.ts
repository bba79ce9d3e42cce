import { type Api, HttpError } from "grammy/web";
import { forApi, retrying } from "./api.js";

const ATTEMPTS = 4;
const TIMEOUT_MS = 30_000;

/** Fetches a file that someone sent. Stops reading once it has more than `maxBytes`. */
export function download(api: Api, fileId: string, maxBytes: number, signal: AbortSignal): Promise<Buffer> {
  const attempt = async (): Promise<Buffer> => {
    const { file_path } = await api.getFile(fileId, forApi(signal));
    const url = `${api.options?.apiRoot}/file/bot${api.token}/${file_path}`;
    return read(url, maxBytes, signal).catch((error: unknown) => {
      throw new HttpError("The download failed.", error);
    });
  };
  return retrying(attempt, ATTEMPTS, signal);
}

async function read(url: string, maxBytes: number, signal: AbortSignal): Promise<Buffer> {
  const response = await fetch(url, { signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]) });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) break;
  }
  return Buffer.concat(chunks);
}
