import { resolve } from "node:path";
import { isInside } from "@handrail/basics";
import type { Checkout } from "../../checkout/checkout.js";
import { mapFiles } from "../../checkout/files.js";
import { fromCaller, targetOf, within } from "../../checkout/paths.js";
import type { Began } from "../../log/entry.js";
import type { StepOptions } from "../../options.js";

const MAX_COMMAND_CHARACTERS = 2000;

/** What a caller says of a step. */
export type Scope = Pick<
  Began,
  "writes" | "scope" | "targets" | "early" | "named" | "alongside" | "command" | "isUncertain"
>;

/** What a step watches, or `undefined` if it cannot write in the checkout. */
export async function scopeOf(checkout: Checkout, options: StepOptions): Promise<Scope | undefined> {
  const { paths, writes, alongside, command, uncertain } = options;
  const said = { command: command?.slice(0, MAX_COMMAND_CHARACTERS), isUncertain: uncertain || undefined };
  if (paths) {
    const targets = await pathsInCheckout(checkout, paths, true);
    return { ...said, writes: "paths", scope: targets, targets };
  }
  if (!writes) return { ...said, writes: "all", scope: [checkout.prefix] };
  const isInWorkspace = within([checkout.prefix]);
  const inWorkspace = async (names: readonly string[] = []): Promise<string[]> => {
    const found = await pathsInCheckout(checkout, names);
    // A folder above the workspace stands for all of it.
    const isAbove = names.some((name) => isInside(resolve(checkout.workspace, name), checkout.workspace));
    return isAbove ? [checkout.prefix] : found.filter(isInWorkspace);
  };
  const targets = await inWorkspace(writes.paths);
  const early = writes.early && (await inWorkspace(writes.early));
  if (writes.kind === "only")
    return targets.length > 0 ? { ...said, writes: "only", scope: targets, targets, early } : undefined;
  const named = (await pathsInCheckout(checkout, writes.named ?? [])).filter(isInWorkspace);
  return {
    ...said,
    writes: writes.kind,
    scope: [checkout.prefix],
    targets,
    early,
    named,
    alongside: alongside && (await inWorkspace(alongside.paths)),
  };
}

/** The paths that writes to these names can reach. A write to a link lands in its target, so both count. */
export async function pathsInCheckout(
  checkout: Checkout,
  names: readonly string[],
  mustBeInWorkspace = false,
): Promise<string[]> {
  const [isInWorkspace, isLeftOut] = [within([checkout.prefix]), within(checkout.leaveOut)];
  const found = await mapFiles(names, async (name) => {
    const paths = (await Promise.all([fromCaller(checkout, name), targetOf(checkout, name)])).filter(
      (path) => path !== undefined,
    );
    if (
      mustBeInWorkspace &&
      !paths.some(isInWorkspace) &&
      !isInside(checkout.workspace, resolve(checkout.workspace, name))
    )
      throw new RangeError(
        `paths must lie in the workspace ${checkout.workspace}, but ${JSON.stringify(name)} does not.`,
      );
    return paths.filter((path) => !isLeftOut(path) && !/(^|\/)\.git(\/|$)/i.test(path));
  });
  return [...new Set(found.flat())];
}
