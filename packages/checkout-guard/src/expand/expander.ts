import { MAX_TEXT_BYTES } from "../disk/entries.js";
import type { Scope } from "../model/scope.js";
import type { State, Status } from "../model/state.js";
import { FRESH, UNKNOWN } from "../model/text.js";
import { assign, valuesOf, variableOf } from "../model/variables.js";
import { descendants, type Node, type Syntax } from "../shell/parse.js";
import { inSubshell, walkScript } from "../shell/scripts.js";
import { expandBraces } from "./braces.js";
import { Fields } from "./fields.js";
import { expandGlob } from "./globs.js";
import { expandParameter, type WordExpander } from "./parameters.js";

const TILDES: Record<string, string> = { "~": "HOME", "~+": "PWD", "~-": "OLDPWD" };

/** Expands the words of one command, and follows the commands that they substitute. */
export class Expander implements WordExpander {
  /** The status of the last command substitution. */
  status: Status = "ok";
  /** A `${name:?}` has failed, which ends the shell. */
  aborted = false;

  /** `state` changes as expansions assign variables. */
  constructor(
    public state: State,
    readonly scope: Scope,
  ) {}

  /** The arguments that words become, after braces, splitting and globs. */
  async fields(words: readonly Syntax.Word[]): Promise<string[]> {
    const args: string[] = [];
    for (const word of words) {
      if (!word.parts && !word.text.startsWith("~")) {
        args.push(word.value);
        continue;
      }
      for (const variant of expandBraces(word)) {
        const separators = variableOf(this.state, "IFS").values[0] ?? " \t\n";
        for (const { text, pattern, wild } of (await this.#expand(variant, separators)).list) {
          if (wild && this.scope.writes && variableOf(this.state, "GLOBIGNORE").values[0]) args.push(UNKNOWN);
          const paths = wild ? await expandGlob(pattern, this.state.cwd, this.scope.disk) : [];
          args.push(...(paths.length > 0 ? paths : [text]));
        }
      }
    }
    return args;
  }

  /** A word as one string, as in an assignment. */
  async text(word: Syntax.Word | undefined): Promise<string> {
    return word ? (await this.#expand(word, "")).list.map(({ text }) => text).join(" ") : "";
  }

  /** A word as a pattern, as in `case`. */
  async pattern(word: Syntax.Word): Promise<string> {
    if (!word.parts && !word.text.startsWith("~")) return word.text;
    return (await this.#expand(word, "")).list.map(({ pattern }) => pattern).join(" ");
  }

  /** The text of a here-document. */
  async quoted(parts: readonly Syntax.WordPart[]): Promise<string> {
    const fields = new Fields("");
    for (const part of parts) await this.#addPart(part, fields, true);
    return fields.list.map(({ text }) => text).join(" ");
  }

  /** Follows the effects of syntax whose value we do not compute, such as arithmetic. */
  async skim(root: Node): Promise<void> {
    for (const node of descendants(root)) {
      this.scope.trail.spend(1 / 16);
      if (node.type === "Script") await this.#substitute(node, "text" in root ? root.text : "");
      let changed: Syntax.ArithmeticExpression | undefined;
      if (node.type === "ArithmeticUnary" && /^(\+\+|--)$/.test(node.operator)) changed = node.operand;
      if (node.type === "ArithmeticBinary" && /^([-+*/%&|^]|<<|>>)?=$/.test(node.operator))
        changed = node.left;
      if (changed?.type === "ArithmeticWord") this.state = assign(this.state, changed.value, [FRESH]);
    }
  }

  async #expand(word: Syntax.Word, separators: string): Promise<Fields> {
    const fields = new Fields(separators);
    const parts = word.parts ?? [{ ...word, type: "Literal", text: word.text, value: word.value }];
    for (const [index, part] of parts.entries()) {
      const tilde = index === 0 && part.type === "Literal" ? /^~[^/]*/.exec(part.text)?.[0] : undefined;
      if (tilde && part.type === "Literal" && (parts.length === 1 || tilde !== part.text)) {
        fields.add(
          (valuesOf(this.state, TILDES[tilde] ?? "")[0] ?? UNKNOWN) + part.value.slice(tilde.length),
        );
      } else {
        await this.#addPart(part, fields, false);
      }
    }
    return fields;
  }

  async #addPart(part: Syntax.WordPart, fields: Fields, quoted: boolean): Promise<void> {
    switch (part.type) {
      case "Literal":
      case "SingleQuoted":
      case "AnsiCQuoted":
        return fields.add(part.value);
      case "DoubleQuoted":
      case "LocaleString":
        if (part.parts.length === 0) fields.add("");
        for (const child of part.parts) await this.#addPart(child, fields, true);
        return;
      case "Glob":
      case "ExtendedGlob":
      case "BraceExpansion":
        if (part.parts) await this.skim(part);
        return fields.add(part.text, part.type !== "BraceExpansion");
      case "ArithmeticExpansion":
        await this.skim(part);
        return fields.add(FRESH);
      case "ProcessSubstitution": {
        const path = `/dev/${FRESH}${part.pos}`;
        this.scope.disk.write(path, await this.#substitute(part.script, part.text), false);
        return fields.add(path);
      }
      case "CommandExpansion": {
        const output = await this.#substitute(part.script, part.text);
        let end = output.length;
        while (output.charAt(end - 1) === "\n") end--;
        return this.#addValues([output.slice(0, end)], fields, quoted, false);
      }
      case "SimpleExpansion": {
        const name = part.text.slice(1);
        const values = valuesOf(this.state, name);
        return this.#addValues(
          /^[@*]$/.test(name) ? values : values.slice(0, 1),
          fields,
          quoted,
          name === "@",
        );
      }
      case "ParameterExpansion": {
        const spread = (part.index?.text ?? part.parameter) === "@";
        return this.#addValues(await expandParameter(part, this), fields, quoted, spread);
      }
    }
  }

  #addValues(values: readonly string[], fields: Fields, quoted: boolean, spread: boolean): void {
    const { trail } = this.scope;
    const separator = values.length > 1 ? variableOf(this.state, "IFS").values[0]?.charAt(0) : undefined;
    const joined = trail.exhausted ? UNKNOWN : values.join(separator ?? " ");
    trail.spendOn(joined);
    trail.spend(values.length / 8);
    if (trail.exhausted || joined.length > MAX_TEXT_BYTES) fields.add(UNKNOWN);
    else fields.addValues(quoted && !spread ? [joined] : values, quoted);
  }

  async #substitute(script: Syntax.ParsedScript | undefined, text: string): Promise<string> {
    const { state, scope } = this;
    const [outcome] = await inSubshell({ ...state, stdout: "", errexit: false }, scope, (child) =>
      walkScript(script, text, child, scope),
    );
    this.status = outcome?.status ?? "either";
    return outcome?.stdout ?? UNKNOWN;
  }
}
