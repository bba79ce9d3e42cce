import type { Node } from "jsonc-parser";
import type { JsonHooks } from "../hosts/host.js";
import { isHookCommand, isLimitedTo } from "./hook-command.js";
import { append, isBlank, property, remove } from "./json-edit.js";
import { expectType, parseSettings } from "./parse-settings.js";

/** One of our hooks in a settings text. */
export interface FoundHook {
  event: string;
  matcher: unknown;
  command: string;
  /** Its group's place in the event's list, and its own in the group. */
  position: [number, number];
  handler: Node;
}

/** The settings text with an entry for `command` under each of the host's events. */
export function addHooks(original: string, settings: JsonHooks, command: string): string {
  let text = parseSettings(original) ? original : `${original}${/\S$/.test(original) ? "\n" : ""}{}\n`;
  for (const [key, value] of Object.entries({ ...settings.required, hooks: {} })) {
    const root = parseSettings(text);
    if (root && !property(root, key)) text = append(text, root, value, key);
  }
  for (const [event, { matcher }] of Object.entries(settings.events)) {
    const hooks = property(parseSettings(text), "hooks");
    const list = property(hooks, event);
    expectType(text, list, "array", `"hooks.${event}"`);
    const entry = settings.entry(command, matcher);
    if (list) text = append(text, list, entry);
    else if (hooks) text = append(text, hooks, [entry], event);
  }
  return text;
}

/** The settings text without our hooks that are limited to `within`, or to no folder. Null if nothing else was in it. */
export function removeHooks(original: string, settings: JsonHooks, within?: string): string | null {
  const next = (text: string) => findHooks(text).find(({ command }) => isLimitedTo(command, within));
  let text = original;
  for (let hook = next(text); hook; hook = next(text)) {
    text = remove(text, widestHolder(text, hook.handler));
  }
  if (text === original) return text;
  const root = parseSettings(text);
  const keys = root?.children?.map(({ children }) => String(children?.[0]?.value)) ?? [];
  const onlyRequired = keys.every((key) => Object.hasOwn(settings.required ?? {}, key));
  return onlyRequired && !text.includes("/") ? null : text;
}

/** Whether two texts call the same commands of ours for the same events and tools. */
export function sameHooks(first: string, second: string): boolean {
  const calls = (text: string): string =>
    findHooks(text)
      .map(({ event, matcher, command }) => JSON.stringify([event, matcher, command]))
      .sort()
      .join("\n");
  return calls(first) === calls(second);
}

/** Our hooks in a settings text. */
export function findHooks(text: string): FoundHook[] {
  const events = property(parseSettings(text), "hooks")?.children ?? [];
  return events.flatMap(({ children: [name, list] = [] }) =>
    items(list).flatMap((entry, group) =>
      [...items(property(entry, "hooks")), entry].flatMap((handler, place): FoundHook | [] => {
        const command: unknown = property(handler, "command")?.value;
        if (typeof command !== "string" || !isHookCommand(command)) return [];
        const matcher: unknown = property(entry, "matcher")?.value;
        return { event: String(name?.value), matcher, command, position: [group, place], handler };
      }),
    ),
  );
}

function items(list: Node | undefined): Node[] {
  return list?.type === "array" ? (list.children ?? []) : [];
}

/** The node itself, or the outermost list, matcher group or property that holds nothing else. */
function widestHolder(text: string, node: Node): Node {
  const { parent } = node;
  if (!parent?.parent) return node;
  if (parent.type === "property") return widestHolder(text, parent);
  const isMatcherGroup = parent.type === "object" && parent.parent.type === "array";
  if (isMatcherGroup) return widestHolder(text, parent);
  const without = remove(text, node);
  const emptied = { ...parent, length: parent.length - (text.length - without.length) };
  return isBlank(without, emptied) ? widestHolder(text, parent) : node;
}
