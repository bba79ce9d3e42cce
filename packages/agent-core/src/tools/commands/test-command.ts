import { readdir } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { messageOf } from "@handrail/basics";
import { z } from "zod";
import { foldersFromCheckoutRoot } from "../../paths.js";
import { readTextFile } from "../../settings/text-file.js";

/** The first row that fits wins. A Makefile's target comes first, since it usually wraps one of the others. */
const PROJECTS: { file: RegExp; holds?: RegExp; command: string }[] = [
  { file: /^(GNUmakefile|[Mm]akefile)$/, holds: /^test\s*:(?!=)/m, command: "make test" },
  { file: /^Cargo\.toml$/, command: "cargo test" },
  { file: /^go\.mod$/, command: "go test ./..." },
  { file: /^deno\.jsonc?$/, command: "deno test" },
  { file: /^uv\.lock$/, command: "uv run pytest" },
  { file: /^poetry\.lock$/, command: "poetry run pytest" },
  {
    file: /^(pyproject\.toml|pytest\.ini|setup\.py|conftest\.py|test_.*\.py)$/,
    command: "python3 -m pytest",
  },
  { file: /^gradlew$/, command: "./gradlew test" },
  { file: /^pom\.xml$/, command: "mvn test" },
  { file: /^mix\.exs$/, command: "mix test" },
  { file: /^\.rspec$/, command: "bundle exec rspec" },
  { file: /\.(sln|csproj)$/, command: "dotnet test" },
  { file: /\.test\.[cm]?js$/, command: "node --test" },
];

const LOCKFILES = new Map([
  ["pnpm-lock.yaml", "pnpm test"],
  ["yarn.lock", "yarn test"],
  ["bun.lock", "bun run test"],
  ["bun.lockb", "bun run test"],
  ["package-lock.json", "npm test"],
]);

const manifestSchema = z.object({ scripts: z.record(z.string(), z.unknown()).default({}) });

/** The test command of the nearest project: the workspace, or a folder above it in the same checkout. */
export async function findTestCommand(workspace: string): Promise<string | undefined> {
  const folders = (await foldersFromCheckoutRoot(workspace)).reverse();
  const listings = await Promise.all(folders.map((folder) => readdir(folder)));
  const packageTest = listings.flat().flatMap((name) => LOCKFILES.get(name) ?? [])[0] ?? "npm test";

  for (const [index, folder] of folders.entries()) {
    const names = listings[index] ?? [];
    const hasScript = names.includes("package.json") && (await hasTestScript(folder));
    const command = hasScript ? packageTest : await commandOfProject(folder, names);
    if (command === undefined) continue;
    const cd = index === 0 ? "" : `cd ${relative(workspace, folder).split(sep).join("/")} && `;
    return cd + command;
  }
  return undefined;
}

async function hasTestScript(folder: string): Promise<boolean> {
  const path = join(folder, "package.json");
  try {
    const { test } = manifestSchema.parse(JSON.parse(await readText(path))).scripts;
    // `npm init` writes a test script that only fails.
    return typeof test === "string" && !test.includes("no test specified");
  } catch (cause) {
    throw new Error(`Cannot read the test script from ${path}: ${messageOf(cause)}`, { cause });
  }
}

async function commandOfProject(folder: string, names: string[]): Promise<string | undefined> {
  for (const { file, holds, command } of PROJECTS) {
    const name = names.find((candidate) => file.test(candidate));
    if (name !== undefined && (!holds || holds.test(await readText(join(folder, name))))) return command;
  }
  return undefined;
}

async function readText(path: string): Promise<string> {
  return (await readTextFile(path, 4 * 1024 * 1024)).text;
}
