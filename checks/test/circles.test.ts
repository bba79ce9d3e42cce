import { dirname, join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { APPS, PACKAGES, sourcesOf } from "./workspaces.js";

/** The files of the same package that a file loads. `import type` loads nothing, and `import()` comes later. */
function loadedBy(file: string, source: string): string[] {
  return ts.createSourceFile(file, source, ts.ScriptTarget.Latest).statements.flatMap((node) => {
    const isImport = ts.isImportDeclaration(node) && !node.importClause?.isTypeOnly;
    const name =
      isImport || (ts.isExportDeclaration(node) && !node.isTypeOnly) ? node.moduleSpecifier?.text : undefined;
    return name?.startsWith(".") ? join(dirname(file), name.replace(/\.js$/, ".ts")) : [];
  });
}

function findCircles(sources: Record<string, string>): string[] {
  const [circles, seen] = [[], new Set()];
  const visit = (file, trail) => {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(" > "));
    if (seen.has(file)) return;
    seen.add(file);
    for (const next of loadedBy(file, sources[file] ?? "")) visit(next, [...trail, file]);
  };
  for (const file of Object.keys(sources)) visit(file, []);
  return circles;
}

test.each([...PACKAGES, ...APPS])("no file of $folder loads itself by way of others", ({ dir }) => {
  expect(findCircles(sourcesOf(dir))).toEqual([]);
});

test("a circle of values is found, and one of types is allowed", () => {
  const files = { "a.ts": 'import { b } from "./in/b.js";', "in/b.ts": 'export * from "../c.js";' };
  expect(findCircles({ ...files, "c.ts": 'import { a } from "./a.js";' })).toEqual([
    "a.ts > in/b.ts > c.ts > a.ts",
  ]);
  expect(findCircles({ ...files, "c.ts": 'import type { A } from "./a.js";' })).toEqual([]);
});
