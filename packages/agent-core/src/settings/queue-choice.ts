import { messageOf } from "@handrail/basics";
import type { Execute } from "@handrail/bg-isolation";
import { queueExecutor } from "@handrail/bg-queue";
import type { Settings } from "./settings.js";
import { SetupError } from "./setup-error.js";

const SENDABLE = ["uncommitted", "included"];

/** What sends background runs to the queue that the settings name, if they name one. Throws a SetupError. */
export function chooseQueue<Meta>(settings: Settings): Execute<Meta> | undefined {
  const url = settings.get("HANDRAIL_QUEUE");
  if (url === undefined) return undefined;
  const remote = settings.get("HANDRAIL_QUEUE_REMOTE");
  if (remote === undefined) {
    throw new SetupError(
      "HANDRAIL_QUEUE needs HANDRAIL_QUEUE_REMOTE: the git remote that your commits are pushed to.",
    );
  }
  const listOf = (name: string): string[] => settings.get(name)?.match(/[^\s,]+/g) ?? [];
  const send = listOf("HANDRAIL_QUEUE_SEND").map((word) => word.toLowerCase());
  const unknown = send.find((word) => !SENDABLE.includes(word));
  if (unknown)
    throw new SetupError(`HANDRAIL_QUEUE_SEND takes "uncommitted" and "included", not "${unknown}".`);
  const retries = settings.get("HANDRAIL_QUEUE_RETRIES") ?? "0";
  if (!/^\d+$/.test(retries))
    throw new SetupError(`HANDRAIL_QUEUE_RETRIES is "${retries}". Set it to a whole number.`);
  const hasPassword = URL.canParse(url) && new URL(url).password !== "";
  try {
    return queueExecutor({
      connection: { url, password: hasPassword ? undefined : settings.get("HANDRAIL_QUEUE_PASSWORD") },
      name: settings.get("HANDRAIL_QUEUE_POOL"),
      remote,
      retries: Number(retries),
      sendUncommitted: send.includes("uncommitted"),
      sendIncluded: send.includes("included"),
      sendEnv: listOf("HANDRAIL_QUEUE_SEND_ENV"),
    });
  } catch (cause) {
    throw new SetupError(`The HANDRAIL_QUEUE settings cannot be used. ${messageOf(cause)}`);
  }
}
