import type { ModuleHooks } from "../hosts/host.js";
import { HOOK_TIMEOUT_SECONDS } from "../hosts/host.js";

const HEADING =
  "// Written by `handrail install` (format 1), which replaces it. `handrail uninstall` removes it.";

/** A module for a host that loads JavaScript. It runs the hook command, as some hosts do not run on Node. */
export function moduleText({ body }: ModuleHooks, command: string): string {
  return `${HEADING}
import { exec } from "node:child_process";

const COMMAND = ${JSON.stringify(command)};

// A hook that fails must not stop the agent. \`handrail doctor\` says why it did.
const send = (payload) =>
  new Promise((resolve) => {
    const { stdin } = exec(COMMAND, { timeout: ${HOOK_TIMEOUT_SECONDS * 1000}, windowsHide: true }, (_, stdout) => resolve(stdout));
    stdin.on("error", () => {}).end(JSON.stringify(payload));
  })
    .then(JSON.parse)
    .catch(() => ({}));

${body}`;
}

/** The hook command in a module of ours. Undefined if the text is somebody else's. */
export function commandOfModule(text: string): string | undefined {
  const literal = /^const COMMAND = ("(?:[^"\\]|\\.)*");/m.exec(text)?.[1];
  return text.includes(HEADING) && literal ? (JSON.parse(literal) as string) : undefined;
}
