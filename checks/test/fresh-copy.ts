import { cpSync } from "node:fs";
import { basename } from "node:path";
import { type Repo, tmpRepo } from "@handrail/testkit";
import { ROOT } from "./workspaces.js";

/** A new repository that holds this one's files as they are now, with nothing installed or built. */
export function freshCopy(): Repo {
  const repo = tmpRepo();
  const made = new Set([".git", ".turbo", "node_modules", "dist", "tarballs"]);
  cpSync(ROOT, repo.dir, { recursive: true, filter: (path) => path === ROOT || !made.has(basename(path)) });
  repo.commit("Copy");
  return repo;
}
