import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { PUBLIC_PACKAGES } from "./workspaces.js";

/** The declarations that a package ships, without their comments. */
function declarationsOf(dir: string): string {
  const text = readFileSync(join(dir, "dist/index.d.ts"), "utf8");
  const file = ts.createSourceFile("index.d.ts", text, ts.ScriptTarget.Latest);
  return ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed }).printFile(file);
}

test.each(PUBLIC_PACKAGES)(
  "$folder has the API of its report (to accept a change: npm test -- public-api -u)",
  async ({ dir }) => {
    await expect(declarationsOf(dir)).toMatchFileSnapshot(join(dir, "api-report.txt"));
  },
);
