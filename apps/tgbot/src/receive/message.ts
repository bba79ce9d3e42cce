import { randomUUID } from "node:crypto";
import { isCommand } from "@handrail/agent-core";
import type { Message, MessageEntity, User } from "grammy/types";
import type { Bot } from "../bot.js";
import { MAX_INPUT } from "../chat/prompt.js";
import type { Job } from "../state/format.js";
import { type Content, contentOf, filesOf } from "./content.js";
import { withMarks } from "./marks.js";
import { quotationOf, repliedTo } from "./quotation.js";

/** What a message asks for. `isAddressed` says that it is clearly meant for the bot. */
type Request = { isAddressed: boolean } & (
  | { status: "job"; job: Job; command?: string }
  | { status: "not-text" | "not-for-us" }
);

/** The fields of Telegram's own notes, such as "topic created". Whatever else we cannot read was sent on purpose. */
const NOTE =
  /^(new_chat|left_chat|delete_chat|chat|community|(general_)?forum_topic|video_chat|migrate|pinned|connected|checklist_tasks|poll_option|suggested_post|giveaway)_|_(created|changed|added|allowed|triggered|sent|payment)$|gift$/;

/** `/name` or, in a group, `/name@bot`. */
const COMMAND = /^\/(\w+)(?:@(\w+))?(?=\s|$)/;

/** Reads an allowed person's message. */
export function readMessage(
  message: Message,
  { sender, place }: Pick<Job, "sender" | "place">,
  { username, config }: Pick<Bot, "username" | "config">,
): Request {
  const isUs = (name: string | undefined): boolean => name?.toLowerCase() === username.toLowerCase();
  const content = contentOf(message);
  const { text, entities, documents } = content;
  const isPrivate = message.chat.type === "private";
  const isForwarded = message.forward_origin !== undefined;
  const isAddressed =
    isPrivate || isUs(repliedTo(message)?.from?.username) || (!isForwarded && mentionsIn(content).some(isUs));

  const isReadable = documents.length > 0 || (text !== "" && message.caption === undefined);
  if (!isReadable && Object.keys(message).some((field) => NOTE.test(field)))
    return { status: "not-for-us", isAddressed };
  if (!isReadable || documents.some(({ file_size = 0 }) => file_size > MAX_INPUT))
    return { status: "not-text", isAddressed };

  const job: Job = {
    id: randomUUID(),
    place,
    sender,
    date: message.date,
    kind: "prompt",
    text: `${isForwarded ? "Forwarded message:\n" : ""}${withMarks(text, entities)}`,
    files: filesOf(content),
    status: "waiting",
  };
  const [head = "", name = "", addressee] = (!isForwarded && COMMAND.exec(text)) || [];
  if (addressee && !isUs(addressee) && !isPrivate) return { status: "not-for-us", isAddressed };

  const command = name.toLowerCase();
  const line = `/${command}${withMarks(text, marksInArguments(content, head)).slice(head.length)}`;
  if (head && (!addressee || isUs(addressee)) && documents.length === 0 && isCommand(line))
    return { status: "job", job: { ...job, kind: "command", text: line }, command, isAddressed: true };

  const isTrusted = (writer: User): boolean => config.allowedUsers.has(writer.id) || isUs(writer.username);
  return { status: "job", job: { ...job, quoted: quotationOf(message, isTrusted) }, isAddressed };
}

function mentionsIn({ text, entities }: Content): (string | undefined)[] {
  return [
    ...Array.from(text.matchAll(/@(\w+)/g), ([, name]) => name),
    ...entities.map((entity) => (entity.type === "text_mention" ? entity.user.username : undefined)),
  ];
}

/** An argument that is set as code as a whole stays bare: `/repair` would have the shell act on the backticks. */
function marksInArguments({ text, entities }: Content, head: string): MessageEntity[] {
  const whole = text.slice(head.length).trim();
  return entities.filter(
    ({ type, offset, length }) =>
      offset >= head.length &&
      !(["code", "pre"].includes(type) && text.slice(offset, offset + length).trim() === whole),
  );
}
