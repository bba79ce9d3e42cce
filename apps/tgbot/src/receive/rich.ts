import type { Document, RichBlock, RichBlockListItem, RichBlockTableCell, RichText } from "grammy/types";
import { MARKS } from "./marks.js";

/** A message from the client's editor as Markdown, and the files in it. */
export function readRich(blocks: RichBlock[]): { text: string; documents: Document[] } {
  const documents: Document[] = [];
  const all = (some: RichBlock[], gap = "\n\n"): string => paragraphs(some.map(one), gap);

  function one(block: RichBlock): string {
    switch (block.type) {
      case "heading":
        return `${"#".repeat(block.size)} ${inline(block.text)}`;
      case "pre":
        return `\`\`\`${block.language ?? ""}\n${inline(block.text)}\n\`\`\``;
      case "divider":
        return "---";
      case "mathematical_expression":
        return `$$${block.expression}$$`;
      case "list":
        return block.items.map((item) => listItem(item, all(item.blocks, "\n"))).join("\n");
      case "table":
        return paragraphs([inline(block.caption), table(block.cells)]);
      case "details":
        return paragraphs([inline(block.summary), all(block.blocks)]);
      case "blockquote":
      case "expandable_blockquote":
      case "pullquote": {
        const quoted = "blocks" in block ? all(block.blocks) : inline(block.text);
        return paragraphs([quoted, inline(block.credit)]).replace(/^/gm, "> ");
      }
      case "anchor":
      case "buttons":
        return "";
      case "document":
        documents.push(block.document);
        return inline(block.caption?.text);
      default: {
        // Also for the kinds that Telegram has yet to add.
        if ("text" in block) return inline(block.text);
        const content = "blocks" in block ? all(block.blocks) : `[${block.type}: not readable]`;
        return paragraphs([content, inline(block.caption?.text)]);
      }
    }
  }
  return { text: all(blocks), documents };
}

function inline(text: RichText = ""): string {
  if (typeof text === "string") return text;
  if (Array.isArray(text)) return text.map(inline).join("");
  if (text.type === "custom_emoji") return text.alternative_text;
  if (text.type === "mathematical_expression") return `$${text.expression}$`;
  const words = "text" in text ? inline(text.text) : "";
  if (text.type === "url" && text.url !== words) return `${words} (${text.url})`;
  return `${MARKS[text.type] ?? ""}${words}${MARKS[text.type] ?? ""}`;
}

function listItem(item: RichBlockListItem, content: string): string {
  const bullet = bulletOf(item);
  const box = item.has_checkbox ? `[${item.is_checked ? "x" : " "}] ` : "";
  return `${bullet} ${box}${content.replaceAll("\n", `\n${" ".repeat(bullet.length + 1)}`)}`;
}

function bulletOf({ label, value }: RichBlockListItem): string {
  if (/[\p{L}\p{N}]/u.test(label)) return label.replace(/[\p{L}\p{N}]$/u, "$&.");
  return value ? `${value}.` : "-";
}

/** Markdown has no merged cells, so the places that one covers stay empty. */
function table(cells: RichBlockTableCell[][]): string {
  const rows: string[][] = cells.map(() => []);
  for (const [top, row] of rows.entries()) {
    let left = 0;
    for (const { text, colspan = 1, rowspan = 1 } of cells[top] ?? []) {
      while (row[left] !== undefined) left++;
      for (const covered of rows.slice(top, top + rowspan))
        for (let column = left; column < left + colspan; column++) covered[column] = "";
      row[left] = inline(text).replaceAll("|", "\\|").replaceAll("\n", "<br>");
    }
  }
  const width = Math.max(0, ...rows.map(({ length }) => length));
  return rows
    .toSpliced(1, 0, Array(width).fill("---"))
    .map((row) => `| ${Array.from({ length: width }, (_, column) => row[column] ?? "").join(" | ")} |`)
    .join("\n");
}

function paragraphs(texts: string[], gap = "\n\n"): string {
  return texts.filter(Boolean).join(gap);
}
