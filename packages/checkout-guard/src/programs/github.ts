import { parseGitCall, workTreeOf } from "../git/call.js";
import { git } from "../git/run.js";
import { asksForHelp } from "../git/verbs.js";
import { hasAny, parseOptions } from "../model/options.js";
import type { Program, Scope } from "../model/scope.js";
import { endedSomehow, type State } from "../model/state.js";
import { inSubshell } from "../shell/scripts.js";

const SYNTAX = "R|repo= b|branch= t|subject= n|name= u= body= base= d|delete-branch c|checkout";

async function rewrite(operation: string, state: State, scope: Scope): Promise<State[]> {
  const path = await workTreeOf(state, scope.disk);
  if (path) await scope.report({ kind: "rewrite", operation, path });
  return endedSomehow(state);
}

/** GitHub's `gh`, and GitLab's `glab`, which has the same shape. */
export function forgeClient(name: string): Program {
  return (args, state, scope) => {
    // Elsewhere -s takes no value.
    const options = parseOptions(args, args.includes("sync") ? `${SYNTAX} s|source=` : SYNTAX);
    const [group, action, ...rest] = options.operands;
    const command = `${group} ${action}`;
    if (asksForHelp(options)) return endedSomehow(state);
    if (group === "co") return rewrite(`${name} co`, state, scope);
    if (command === "repo clone" && rest[0]) {
      return git(
        ["clone", `forge:${rest[0]}`, ...options.operands.slice(3, options.separator)],
        state,
        scope,
      );
    }
    const rewrites =
      /^(pr|mr) (checkout|co)$/.test(command) ||
      (command === "repo sync" && rest.length === 0) ||
      (command === "issue develop" && hasAny(options, "checkout")) ||
      // Deleting the local branch switches away from it first.
      (/^pr (merge|close)$/.test(command) && hasAny(options, "delete-branch") && !hasAny(options, "repo"));
    return rewrites ? rewrite(`${name} ${command}`, state, scope) : endedSomehow(state);
  };
}

/** `hub`, which passes on to git whatever is not its own. */
export const hub: Program = (args, state, scope) => {
  const { operands } = parseOptions(args, "C= c=", true);
  const [group, action] = operands;
  if (group !== "sync" && !(group === "pr" && action === "checkout")) return git(args, state, scope);
  if (asksForHelp(parseOptions(operands, ""))) return endedSomehow(state);
  const call = parseGitCall(args, state);
  if (!call) return endedSomehow(state);
  return inSubshell(state, scope, () =>
    rewrite(group === "sync" ? "hub sync" : "hub pr checkout", call.state, scope),
  );
};
