import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { property } from "./json-edit.js";

/** Settings that we will not edit. The message completes "The file …". */
export class UnreadableSettings extends Error {}

/** Parses JSON with comments. Undefined if the text holds no value yet. */
export function parseSettings(text: string): Node | undefined {
  const errors: ParseError[] = [];
  // A blank in place of a byte order mark keeps every offset.
  const root = parseTree(text.replace(/^\ufeff/, " "), errors, {
    allowTrailingComma: true,
    allowEmptyContent: true,
  });
  if (errors[0]) {
    const problem = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&");
    throw new UnreadableSettings(
      `is not JSON: ${problem.toLowerCase()} on ${lineOf(text, errors[0].offset)}`,
    );
  }
  expectType(text, root, "object", "its top level");
  expectType(text, property(root, "hooks"), "object", '"hooks"');
  return root;
}

/** Throws unless the node is absent or of this type. */
export function expectType(
  text: string,
  node: Node | undefined,
  type: "object" | "array",
  name: string,
): void {
  if (node === undefined || node.type === type) return;
  throw new UnreadableSettings(`needs an ${type} for ${name}, on ${lineOf(text, node.offset)}`);
}

function lineOf(text: string, offset: number): string {
  return `line ${text.slice(0, offset).split(/\r\n?|\n/).length}`;
}
