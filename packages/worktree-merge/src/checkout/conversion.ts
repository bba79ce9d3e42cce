import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { decodePath, encodePath, type RunGit } from "@handrail/git-runner";

/** How git changes a file on its way in: not at all, in its line endings (if it is text), or by a program. */
export type Conversion = "none" | "endings" | "endings-if-text" | "filter";

/** The repository's configuration, by lower-case key. */
export type Config = Map<string, string>;

/** `scratch` is a private folder that exists. */
interface Repository {
  git: RunGit;
  commonDir: string;
  scratch: string;
}

const ATTRIBUTES = ["text", "crlf", "eol", "filter", "ident", "working-tree-encoding"];

/** Reads all of the configuration in one call. */
async function readConfig(git: RunGit): Promise<Config> {
  const entries = (await git(["config", "--list", "-z"])).toString().split("\0");
  return new Map(
    entries.map((entry) => {
      const [key = "", ...value] = entry.split("\n");
      return [key, value.length === 0 ? "true" : value.join("\n")];
    }),
  );
}

/** A boolean setting, in any of git's spellings. */
export function isOn(config: Config, key: string, otherwise = false): boolean {
  const value = config.get(key);
  return value === undefined ? otherwise : !/^(false|no|off|0|)$/i.test(value);
}

/** Reads the configuration, and how each path is converted. */
export async function readConversions(
  git: RunGit,
  paths: string[],
): Promise<{ config: Config; conversionOf(path: string): Conversion }> {
  const input = encodePath(paths.map((path) => `${path}\0`).join(""));
  const [config, output] = await Promise.all([
    readConfig(git),
    git(["check-attr", "-z", "--stdin", "--all"], { input }),
  ]);
  const attributes = new Map<string, string>();
  for (const [, key = "", value = ""] of decodePath(output).matchAll(/([^\0]*\0[^\0]*)\0([^\0]*)\0/g)) {
    attributes.set(key, value);
  }
  const conversionOf = (path: string): Conversion => {
    const [text, crlf, eol, ...programs] = ATTRIBUTES.map((name) => attributes.get(`${path}\0${name}`));
    if (programs.some((value) => value !== undefined && value !== "unset")) return "filter";
    const declared = text ?? crlf;
    if (declared === "unset") return "none";
    if (declared === "auto") return "endings-if-text";
    if (declared !== undefined || eol === "lf" || eol === "crlf") return "endings";
    return isOn(config, "core.autocrlf") ? "endings-if-text" : "none";
  };
  return { config, conversionOf };
}

/** A working file's content as git would store it. `stored` is what git holds for the path now. */
export async function clean(
  repository: Repository,
  file: { path: string; conversion: Conversion; stored: Buffer | undefined },
  content: Buffer,
): Promise<Buffer> {
  const { path, conversion, stored } = file;
  if (conversion === "filter") return cleanByFilter(repository, path, content);
  if (conversion === "none" || !content.includes("\r\n")) return content;
  const text = content.toString("latin1");
  // Git leaves alone what is not plainly text, and a file that was committed with its CRLFs.
  if (conversion === "endings-if-text" && (/\0|\r(?!\n)/.test(text) || stored?.includes("\r\n")))
    return content;
  return Buffer.from(text.replaceAll("\r\n", "\n"), "latin1");
}

/** Git runs a clean filter only to store the result, and the person's content must stay out of the repository. */
async function cleanByFilter(
  { git, commonDir, scratch }: Repository,
  path: string,
  input: Buffer,
): Promise<Buffer> {
  const objects = await mkdtemp(join(scratch, "objects-"));
  try {
    // The quotes keep a colon in the folder's name from splitting it.
    const shared = JSON.stringify(join(commonDir, "objects"));
    const env = { GIT_OBJECT_DIRECTORY: objects, GIT_ALTERNATE_OBJECT_DIRECTORIES: shared };
    const id = await git(["hash-object", "-w", "--stdin", pathOption(path)], { input, env });
    return await git(["cat-file", "blob", id.toString().trim()], { env });
  } finally {
    await rm(objects, { recursive: true, force: true });
  }
}

/** A blob's content as git would check it out at `path`. */
export function smudge(git: RunGit, path: string, id: string): Promise<Buffer> {
  return git(["cat-file", "--filters", pathOption(path), id]);
}

/** A command line cannot carry bytes that are not UTF-8. With them replaced, patterns such as `*.txt` still match. */
function pathOption(path: string): string {
  return `--path=${Buffer.from(path).toString()}`;
}
