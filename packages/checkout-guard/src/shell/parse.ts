// The only module that knows the parser.
import { forEachChild, type ParsedScript, parse, type SyntaxNode, type Word } from "unbash";

export type * as Syntax from "unbash";

/** Any piece of a parsed script. */
export type Node = SyntaxNode;

/** A little more than the parser's own limit. */
const MAX_OPEN = 300;

/** The text up to where too many substitutions seem to be open, if they ever do. They may only be data. */
function deepStart(text: string): string | undefined {
  let open = 0;
  for (const { 0: token, index } of text.matchAll(/[$<>]\(|\)/g)) {
    open = token === ")" ? Math.max(open - 1, 0) : open + 1;
    if (open > MAX_OPEN) return text.slice(0, index);
  }
  return undefined;
}

function holdsTooDeep(script: ParsedScript): boolean {
  const nodes = script.commands.flatMap((command) => [...descendants(command)]);
  return isTooDeep(script) || nodes.some((node) => node.type === "Script" && holdsTooDeep(node));
}

/** Parses shell text. It never throws on bad syntax: the tree is partial and carries `errors`. */
export function parseScript(text: string): ParsedScript {
  return parse(text);
}

/** Whether substitutions nest past the limit. The parser reads all the rest again for each, so we try only the start. */
export function startsTooDeep(text: string): boolean {
  const start = deepStart(text);
  return start !== undefined && holdsTooDeep(parse(start));
}

/** The words of a text that is one simple command's arguments. */
export function parseWords(text: string): Word[] {
  const command = parse(`: ${text}`).commands[0]?.command;
  return command?.type === "Command" ? command.args.filter((arg) => arg.type === "Word") : [];
}

/** Whether the parser gave up on a script for its depth. */
export function isTooDeep(script: ParsedScript): boolean {
  return script.errors?.some(({ message }) => message.includes("nesting depth")) ?? false;
}

/** A node and all below it in source order, short of the scripts inside substitutions. */
export function* descendants(node: Node): Generator<Node> {
  const pending = [node];
  for (let next = pending.pop(); next; next = pending.pop()) {
    yield next;
    if (next.type === "Script") continue;
    const children: Node[] = [];
    forEachChild(next, (child) => children.push(child));
    for (const child of children.reverse()) pending.push(child);
  }
}
