import { resolve } from "node:path";
import type { CommandEffect } from "@handrail/checkout-guard";
import type { Settings } from "../settings.js";
import type { CallOptions, Refusal, ToolCall } from "../types.js";

/** Loads all that a later call may need. */
export async function loadAll(): Promise<void> {
  await Promise.all([
    import("@handrail/checkout-guard"),
    import("@handrail/commit-guard"),
    import("@handrail/git-runner"),
    import("./weigh.js"),
  ]);
}

/** A refusal for a protected checkout, with the ways on that checkout-guard cannot know. */
function refuseProtected(
  root: string,
  message: string,
  effects: CommandEffect[],
  settings: Settings,
): Refusal {
  const setting = settings.protectedRoots.find(({ path }) => path === root)?.setting;
  const [first = "", ...offer] = message.split("\n");
  const takesBack = effects.some(({ type }) => type === "discard" || type === "clean");
  const ways = [
    first,
    ...(takesBack ? [`To take back your own changes, use ${settings.advice.undo}.`] : []),
    ...(setting ? [`Only the owner can allow it, with ${setting}.`] : []),
  ];
  return {
    status: "refused",
    reason: "protected",
    message: [ways.join(" "), ...offer].join("\n"),
    paths: [],
  };
}

/** Why a command must not run, if it must not. git is asked only about a command that could harm. */
export async function judge(
  { command = "", cwd = "." }: ToolCall,
  settings: Settings,
  options: CallOptions,
): Promise<Refusal | undefined> {
  const { checkCommand, commandEffects } = await import("@handrail/checkout-guard");
  const protectedRoots = settings.protectedRoots.map(({ path }) => path);
  const context = { cwd: resolve(settings.cwd, cwd), env: settings.env, signal: options.signal };
  const effects = await commandEffects(command, { ...context, suspects: [settings.cwd, ...protectedRoots] });
  if (protectedRoots.length > 0) {
    const verdict = await checkCommand(command, { ...context, protectedRoots });
    if (verdict.blocked) return refuseProtected(verdict.root, verdict.message, effects, settings);
  }
  if (effects.every(({ type }) => type === "stage" || type === "move-head" || type === "copy"))
    return undefined;
  const { weigh } = await import("./weigh.js");
  return weigh(effects, settings, options);
}
