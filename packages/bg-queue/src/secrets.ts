import { commandEnv } from "@handrail/process-tree";

/** The variable that may hold the queue's password. */
export const PASSWORD_VARIABLE = "HANDRAIL_QUEUE_PASSWORD";

let taken: string | undefined;

/** The password in our environment. It leaves that, so that no child inherits it, whoever starts the child. */
export function takePassword(): string | undefined {
  taken = process.env[PASSWORD_VARIABLE] || taken;
  delete process.env[PASSWORD_VARIABLE];
  return taken;
}

/** Text without the password of any URL in it. In an HTTP address the user name goes too, since it can be a token. */
export function withoutPassword(text: string): string {
  return text
    .replace(/\b(https?:\/\/)[^\s/]*@/gi, "$1")
    .replace(/\b(rediss?:\/\/[^\s:@/]*):\S*@/gi, "$1@")
    .replace(/(:\/\/[^\s:@/]*):[^\s/]*@/g, "$1@")
    .replaceAll("://@", "://");
}

/** The environment for a child: ours, less each variable that holds the queue's password, alone or in a URL. */
export function childEnv(password: string | undefined): NodeJS.ProcessEnv {
  const holdsIt = (value: string): boolean =>
    value === password || (/\brediss?:\/\//i.test(value) && withoutPassword(value) !== value);
  const entries = Object.entries(commandEnv());
  return Object.fromEntries(entries.filter(([, value = ""]) => !holdsIt(value)));
}
