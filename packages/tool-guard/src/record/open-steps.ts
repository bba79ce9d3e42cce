import { dirname } from "node:path";
import { findCheckout, realPath } from "@handrail/basics";
import type { Settings } from "../settings.js";
import type { AfterOptions, BeforeOptions, Report, ToolCall } from "../types.js";
import { type CallNote, digest, leaveNote, takeNote } from "./notes.js";
import { birthOf, isRemoved, NO_OUTCOME, noticesOf } from "./notices.js";
import { type Admitted, placeIn, stepFor, writesOf } from "./step.js";

/** Opens the step of a call that {@link closeStep} ends, perhaps in another process. */
export async function openStep(
  callId: string,
  { step, discarded }: Admitted,
  settings: Settings,
  { signal, timeoutMs, outlivesTurn }: BeforeOptions,
): Promise<void> {
  const checkout = step && (await findCheckout(settings.cwd));
  if (!checkout) return;
  const guard = await settings.commitGuard();
  await guard.begin({ ...step, stepId: digest(settings.id, callId), outlivesTurn, signal, timeoutMs });
  if (step.paths) return;
  const note = { gitDir: checkout.gitDir, bornAt: await birthOf(checkout.gitDir), discarded };
  await leaveNote(settings.id, callId, await realPath(settings.cwd), note);
}

/** The note of a call. Once `.git` has gone, a caller no longer knows which folder above it was the workspace. */
async function findNote(
  id: string,
  callId: string,
  folder: string,
  upwards: boolean,
): Promise<CallNote | undefined> {
  const note = await takeNote(id, callId, folder);
  if (note || !upwards || dirname(folder) === folder) return note;
  return findNote(id, callId, dirname(folder), true);
}

async function formerIn(
  workspace: string,
  former: AfterOptions["former"] = {},
): Promise<AfterOptions["former"]> {
  const entries = await Promise.all(
    Object.entries(former).map(async ([path, text]) => [await placeIn(workspace, path), text] as const),
  );
  return Object.fromEntries(entries.filter(([place]) => place !== undefined));
}

/** Ends the step that {@link openStep} began, if it did. */
export async function closeStep(
  call: ToolCall & { id: string },
  settings: Settings,
  options: AfterOptions,
): Promise<Report> {
  const { cwd, id } = settings;
  const checkout = await findCheckout(cwd);
  const note = call.paths ? undefined : await findNote(id, call.id, await realPath(cwd), !checkout);
  if (note && (await isRemoved(note)))
    return { changed: [], notices: await noticesOf(note, NO_OUTCOME, settings) };
  // Read again after it has run, a command may seem to write less than it did. The note says that a step is open.
  const hasStep =
    checkout && (note ?? (await stepFor(call, await writesOf(call, settings, options), settings)));
  if (!hasStep) return { changed: [], notices: [] };
  const guard = await settings.commitGuard();
  const { asked, former, ...known } = options;
  const result = await guard.end(digest(id, call.id), {
    ...known,
    uncertain: asked,
    former: await formerIn(cwd, former),
  });
  const outcome = result.status === "ended" ? result : NO_OUTCOME;
  return { changed: [...outcome.paths], notices: await noticesOf(note, outcome, settings) };
}
