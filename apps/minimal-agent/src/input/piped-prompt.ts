import { addAbortSignal } from "node:stream";
import { SetupError } from "@handrail/agent-core/settings";
import { decodeText } from "@handrail/basics/text";

const MAX_BYTES = 10 * 1024 * 1024;
const GLANCE_MS = 500;

/** The prompt on stdin, or "" if there is none. Unless `patient`, a pipe that stays silent counts as empty. */
export async function readPipedPrompt({
  patient,
  signal,
}: {
  patient: boolean;
  signal: AbortSignal;
}): Promise<string> {
  const silence = new AbortController();
  const timer = patient ? undefined : setTimeout(() => silence.abort(), GLANCE_MS);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of addAbortSignal(AbortSignal.any([signal, silence.signal]), process.stdin)) {
      clearTimeout(timer);
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_BYTES)
        throw new SetupError(
          "The prompt on stdin is over 10 MiB. Save it as a file, and name that in the prompt.",
        );
    }
  } catch (error) {
    if (!silence.signal.aborted) throw error;
  } finally {
    clearTimeout(timer);
  }
  return decodeText(Buffer.concat(chunks)).trim();
}
