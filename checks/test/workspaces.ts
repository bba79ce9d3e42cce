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
