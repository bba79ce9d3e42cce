// The only module that knows the parser.
import { forEachChild, type ParsedScript, parse, type SyntaxNode, type Word } from "unbash";

export type * as Syntax from "unbash";

/** Any piece of a parsed script. */
export type Node = SyntaxNode;

/** Parses shell text. It never throws on bad syntax: the tree is partial and carries `errors`. */
export function parseScript(text: string): ParsedScript {
  return parse(text);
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
