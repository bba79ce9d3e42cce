import { inert } from "@handrail/basics";
import type { BlameRange } from "@handrail/commit-guard";
import { oneLine } from "@handrail/review";
import { MarkdownString } from "vscode";

/** What is said over a marked line, with links to the commands for its turn and its file. */
export function hoverFor({ owner, turn, label, presumed }: BlameRange, path: string): MarkdownString {
  const heading =
    owner === "unclaimed" ? "Nobody knows who wrote this" : `The agent's${presumed ? ", presumed" : ""}`;
  const hover = new MarkdownString(`**${heading}${turn === undefined ? "" : `, turn ${turn}`}**\n\n`);
  // A prompt is shown as code, where nothing is a link.
  if (label) hover.appendCodeblock(inert(oneLine(label)).replaceAll("```", "'''"), "text");

  const links = owner === "agent" ? { diff: "Diff", commit: "Commit turn", undo: "Undo turn" } : {};
  const entries = Object.entries({ ...links, disown: "This file is mine" });
  const argument = encodeURIComponent(JSON.stringify([{ path, turn }]))
    .replaceAll("(", "%28")
    .replaceAll(")", "%29");
  hover.isTrusted = { enabledCommands: entries.map(([name]) => `handrail.${name}`) };
  return hover.appendMarkdown(
    entries.map(([name, title]) => `[${title}](command:handrail.${name}?${argument})`).join(" · "),
  );
}
