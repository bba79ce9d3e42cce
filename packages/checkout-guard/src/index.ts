import type { CheckOptions, CommandContext, Verdict } from "./types.js";

export type { CheckOptions, CommandContext, Verdict };

/** Decides, without running it, whether a command would make git rewrite a protected checkout. */
export async function checkCommand(_command: string, _options: CheckOptions): Promise<Verdict> {
  return { blocked: false };
}

/** Whether a command would run `git commit` in the checkout that holds the folder `checkout`. */
export async function wouldCommit(
  _command: string,
  _options: CommandContext & { checkout: string },
): Promise<boolean> {
  return false;
}

/** The checkout that a module runs from, or null if it is a packaged install. */
export async function findSourceCheckout(_moduleUrl: string | URL): Promise<string | null> {
  return null;
}
