import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export const readJson = (path: string) => JSON.parse(readFileSync(path, "utf8"));

function workspacesIn(parent: string) {
  return readdirSync(join(ROOT, parent)).map((folder) => {
    const dir = join(ROOT, parent, folder);
    return { folder, dir, manifest: readJson(join(dir, "package.json")) };
  });
}

export const PACKAGES = workspacesIn("packages");
export const APPS = workspacesIn("apps");
export const PUBLIC_APPS = APPS.filter(({ manifest }) => !manifest.private);
export const PUBLIC_PACKAGES = PACKAGES.filter(({ manifest }) => !manifest.private);

/** The text of each TypeScript file in a workspace's `src/`, by its path from the workspace. */
export function sourcesOf(dir: string): Record<string, string> {
  const files = readdirSync(join(dir, "src"), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts"))
    .map((file) => join("src", file));
  return Object.fromEntries(files.map((file) => [file, readFileSync(join(dir, file), "utf8")]));
}
