import { cp, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { checkPath, fault, isInside, realPath, unlessMissing } from "@handrail/basics";
import { extensionFiles, marketplaceFiles } from "./files.js";

/** The folders to give to the hosts' own install commands. */
export interface PackedPlugins {
  /** For Claude Code and Codex. */
  marketplace: string;
  /** For Gemini CLI. */
  extension: string;
}

/** Writes the plugins into `folder`, each with a whole copy of the `handrail` command that `script` starts. */
export async function packPlugins(folder: string, { script }: { script: string }): Promise<PackedPlugins> {
  checkPath("folder", folder);
  checkPath("script", script);
  const source = dirname(dirname(await realPath(script)));
  const { version } = JSON.parse(await readFile(join(source, "package.json"), "utf8")) as { version: string };
  const [marketplace, extension] = [resolve(folder, "marketplace"), resolve(folder, "gemini")];
  await checkOurs(marketplace, "handrail/.claude-plugin", source);
  await checkOurs(extension, "commands/handrail", source);
  await writeFiles(marketplace, marketplaceFiles(version));
  await writeFiles(extension, extensionFiles(version));
  for (const plugin of [join(marketplace, "handrail"), extension]) await copyCommand(source, plugin, version);
  return { marketplace, extension };
}

/** An earlier pack is written over. Anything else is not. */
async function checkOurs(folder: string, sign: string, source: string): Promise<void> {
  if (isInside(await realPath(folder), source)) {
    throw fault("FOLDER_IN_USE", `This Handrail runs from ${folder}. Name another folder.`);
  }
  const [entries, signs] = await Promise.all(
    [folder, join(folder, sign)].map((each) => unlessMissing(readdir(each))),
  );
  if (entries?.length && !signs)
    throw fault("FOLDER_IN_USE", `${folder} holds other files. Name another folder.`);
}

async function copyCommand(source: string, plugin: string, version: string): Promise<void> {
  for (const part of ["bin", "dist"]) {
    await rm(join(plugin, part), { recursive: true, force: true });
    await cp(join(source, part), join(plugin, part), { recursive: true });
  }
  await writeFiles(plugin, { "package.json": `${JSON.stringify({ version, type: "module" })}\n` });
  // Claude Code puts `bin` on the agent's PATH.
  await writeFile(join(plugin, "bin/handrail"), await readFile(join(source, "bin/handrail.js")), {
    mode: 0o755,
  });
}

async function writeFiles(folder: string, files: Record<string, string>): Promise<void> {
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
}
