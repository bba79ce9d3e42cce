import type { Config } from "@handrail/worktree-merge";
import type { Checkout } from "../checkout/checkout.js";
import { Refusal } from "./refusal.js";

/** A commit's message as the hooks get it: tidied as by `git commit -m`, and with its trailers. */
export async function draftMessage(
  checkout: Checkout,
  config: Config,
  message: string,
  trailers: string[],
): Promise<Buffer> {
  const input = await tidy(checkout, config, Buffer.from(message));
  if (trailers.length === 0) return input;
  const options = [
    "--no-divider",
    "--if-exists=addIfDifferent",
    ...trailers.map((line) => `--trailer=${line}`),
  ];
  return checkout.git(["interpret-trailers", ...options], { input });
}

/** The message as it is committed. Comments go, if they are to, only after the hooks. */
export async function finishMessage(
  checkout: Checkout,
  config: Config,
  draft: Buffer,
  edited: Buffer,
): Promise<Buffer> {
  const options = config.get("commit.cleanup") === "strip" ? ["--strip-comments"] : [];
  const text = edited !== draft || options.length > 0 ? await tidy(checkout, config, edited, options) : draft;
  if (text.toString().trim() === "") throw new Refusal("The commit message is empty after its clean-up.");
  return text;
}

async function tidy(
  { git }: Checkout,
  config: Config,
  input: Buffer,
  options: string[] = [],
): Promise<Buffer> {
  return config.get("commit.cleanup") === "verbatim" ? input : git(["stripspace", ...options], { input });
}
