import type { ExtensionContext } from "vscode";
import { offerCommands } from "./commands.js";
import { Gutter } from "./gutter.js";
import { reportSaves } from "./saves.js";

/** The editor calls this once for each window. */
export function activate({ subscriptions, extensionUri }: ExtensionContext): void {
  const gutter = new Gutter(extensionUri);
  const refresh = (): void => gutter.refresh();
  subscriptions.push(gutter, ...reportSaves(refresh), ...offerCommands(refresh));
}
