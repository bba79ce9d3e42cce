import { Repo } from "@handrail/testkit";
import { expect } from "vitest";

const LINES = Array.from({ length: 20 }, (_, index) => `line ${index + 1}.\n`).join("");

/** A checkout of files with 20 lines each. The person's uncommitted lines start with PERSON. */
export function makeDirtyCheckout(dir: string): Repo {
  const repo = new Repo(dir);
  const files = ["shared.txt", "staged.txt", "a.txt", "b.txt", "sub/c.txt"];
  repo.write(Object.fromEntries(files.map((path) => [path, LINES])));
  repo.git("init", "-q");
  repo.commit("Start");
  repo.write({
    "staged.txt": LINES.replace("line 1.", "PERSON staged"),
    "shared.txt": LINES.replace("line 2.", "PERSON unstaged"),
    "notes.txt": "PERSON untracked\n",
  });
  repo.git("add", "staged.txt");
  return repo;
}

/** The lines that a patch adds, sorted. */
export function addedLines(patch = ""): string[] {
  return [...patch.matchAll(/^\+(?!\+\+)(.*)$/gm)].map(([, line = ""]) => line).sort();
}

/** The person's work is staged, unstaged and untracked as before, and none of it is in a commit. */
export function expectPersonsWorkIntact(repo: Repo): void {
  expect(addedLines(repo.git("diff", "--cached"))).toEqual(["PERSON staged"]);
  expect(repo.read("shared.txt")).toContain("PERSON unstaged");
  expect(repo.read("notes.txt")).toBe("PERSON untracked\n");
  expect(repo.git("log", "-p")).not.toContain("PERSON");
}
