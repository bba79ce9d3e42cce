import { parseArgs } from "node:util";
import { findCheckout } from "@handrail/basics";
import { checkCommand } from "@handrail/checkout-guard";
import { writeOnce } from "../terminal/descriptors.js";
import { UsageError } from "../terminal/failure.js";
import { existingFolder } from "../terminal/folder.js";
import { format } from "../terminal/output.js";

/** `handrail check`: says whether a shell command would rewrite a protected checkout. */
export async function check(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      protect: { type: "string", multiple: true },
      cwd: { type: "string" },
      json: { type: "boolean" },
    },
  });
  const [command, ...extra] = positionals;
  if (command === undefined || extra.length > 0) {
    throw new UsageError('check takes one command, in quotes: handrail check "git reset --hard"');
  }
  const cwd = await existingFolder("--cwd", values.cwd ?? ".");
  const protectedRoots = values.protect
    ? await Promise.all(values.protect.map((dir) => existingFolder("--protect", dir)))
    : await checkoutAround(cwd);
  const verdict = await checkCommand(command, { cwd, protectedRoots });
  await writeOnce(format(values, verdict, verdict.blocked ? ["blocked", verdict.message] : ["allowed"]));
  return verdict.blocked ? 1 : 0;
}

async function checkoutAround(cwd: string): Promise<string[]> {
  const checkout = await findCheckout(cwd);
  return checkout ? [checkout.root] : [];
}
