import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { GitRunner } from "@handrail/git-runner";

/** The person's unstaged line, in the very file that the agent must fix. */
export const PERSONS_LINE = "// Discounts go here next.";

/** The command that tests the project. */
export const TEST_COMMAND = "node price.test.mjs";

const PRICE = `export function total(items) {
  return items.reduce((sum, item) => sum + item.price, 0);
}
`;

/** A test file that expects `items` to cost `expected`. */
export function priceTest(name: string, items: string, expected: number): string {
  return `import { total } from "./price.mjs";

const actual = total(${items});
console.log(actual === ${expected} ? "ok" : "FAILED", "${name}", actual);
process.exitCode = actual === ${expected} ? 0 : 1;
`;
}

/** Makes a repository with a failing test, and a person's staged, unstaged and untracked work. */
export async function createProject(dir: string, git: GitRunner): Promise<void> {
  const write = (name: string, text: string): Promise<void> => writeFile(join(dir, name), text);
  await mkdir(dir);
  await git.run(["init", "--initial-branch=main"]);
  await git.run(["config", "user.name", "Demo"]);
  await git.run(["config", "user.email", "demo@example.invalid"]);
  await write("README.md", "# Shop\n");
  await write("price.mjs", PRICE);
  await write("price.test.mjs", priceTest("counts the quantity", "[{ price: 2, quantity: 3 }]", 6));
  await git.run(["add", "."]);
  await git.run(["commit", "-m", "Open the shop"]);

  await write("README.md", "# Shop\n\nPrices are in euros.\n");
  await git.run(["add", "README.md"]);
  await write("price.mjs", `${PRICE}${PERSONS_LINE}\n`);
  await write("ideas.txt", "Gift cards?\n");
}
