import { resolve } from "node:path";
import type { Checkout } from "../checkout/checkout.js";
import { mapFiles } from "../checkout/files.js";
import { fromCaller, pathOf, resolveLinks, within } from "../checkout/paths.js";
import type { Scope } from "../snapshot/snapshot.js";

/** The scope of the whole workspace, and of any `others` outside it. */
export function wholeScope({ prefix, leaveOut, maxFileBytes }: Checkout, others: string[] = []): Scope {
  const isInWorkspace = within([prefix]);
  return {
    paths: [prefix, ...others.filter((path) => !isInWorkspace(path))],
    named: false,
    leaveOut,
    maxFileBytes,
  };
}

/** The scope of a step that may name its paths. A write to a link lands in its target, so both are watched. */
export async function stepScope(checkout: Checkout, names: readonly string[] | undefined): Promise<Scope> {
  if (names === undefined) return wholeScope(checkout);
  const [isInWorkspace, isLeftOut] = [within([checkout.prefix]), within(checkout.leaveOut)];
  const found = await mapFiles(names, async (name) => {
    const location = resolve(checkout.workspace, name);
    const paths = [await fromCaller(checkout, name), pathOf(checkout.root, await resolveLinks(location))];
    const inCheckout = paths.filter((path) => path !== undefined);
    if (!inCheckout.some(isInWorkspace) && pathOf(checkout.workspace, location) === undefined) {
      throw new RangeError(
        `paths must lie in the workspace ${checkout.workspace}, but ${JSON.stringify(name)} does not.`,
      );
    }
    return inCheckout.filter((path) => !isLeftOut(path) && !/(^|\/)\.git(\/|$)/i.test(path));
  });
  return { ...wholeScope(checkout), paths: [...new Set(found.flat())], named: true };
}
