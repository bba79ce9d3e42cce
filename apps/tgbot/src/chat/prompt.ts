import { decodeText } from "@handrail/basics/text";
import type { Job } from "../state/format.js";
import { type Client, describeError } from "../telegram/api.js";
import { download } from "../telegram/download.js";

/** The most characters in a pasted prompt, and the most bytes in a file. */
export const MAX_INPUT = 200_000;

/** The polite line for all that is not text. */
export const TEXT_ONLY = "Sorry, I can only read text messages and text files of up to 200 KB.";

/** Puts a message together with what it replies to. Throws, with a line for the person, if a file cannot be used. */
export async function promptOf(job: Job, api: Client, signal: AbortSignal): Promise<string> {
  const quoted =
    job.quoted && `<in-reply-to>\n${await withFiles(job.quoted, api, signal)}\n</in-reply-to>\n\n`;
  return `${quoted ?? ""}${await withFiles(job, api, signal)}`;
}

async function withFiles(
  { text, files }: Pick<Job, "text" | "files">,
  api: Client,
  signal: AbortSignal,
): Promise<string> {
  const parts = text === "" ? [] : [text];
  for (const { id, name } of files) {
    const bytes = await download(api, id, MAX_INPUT, signal).catch((error: unknown) => {
      throw new Error(
        `Could not fetch ${name} (${describeError(error)}), so nothing was run. Send it again.`,
      );
    });
    const content = decodeText(bytes);
    if (bytes.length > MAX_INPUT || !isText(content)) throw new Error(`${TEXT_ONLY} ${name} is not one.`);
    parts.push(`<file name=${JSON.stringify(name)}${warningAbout(content)}>\n${content}\n</file>`);
  }
  return parts.join("\n\n");
}

/** Goes by the content, since clients label a TypeScript file as a video. */
function isText(content: string): boolean {
  return !content.includes("\0") && !content.startsWith("%PDF-");
}

function warningAbout(content: string): string {
  const line = content.split("\n").findIndex((text) => text.includes("\uFFFD")) + 1;
  return line === 0
    ? ""
    : ` warning="Not UTF-8: bytes did not decode, first on line ${line}. Tell the person."`;
}
