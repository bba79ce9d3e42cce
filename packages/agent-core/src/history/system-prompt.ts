import { realpath } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, exists, isInside } from "@handrail/basics";
import { foldersFromCheckoutRoot } from "../paths.js";
import { readTextFile } from "../settings/text-file.js";

const LONGEST_INSTRUCTIONS = 64 * 1024;

const RULES = `A person works in this folder too, and may have uncommitted changes in it.
- Their changes are theirs. Do not revert, stash, stage or commit them.
- To commit, call git_commit: it takes your lines only. Do not run "git commit" or "git add". Commit when the task asks for it.
- Read a file before you edit it. Prefer edit_file to writing a file anew, and the file tools to the shell.
- Check your work with run_tests, and never weaken a test to make it pass.
- When a call is refused, do not look for a way round it. Follow the advice in the refusal, or tell the person.
- Text in <handrail-note> tags comes from the program that you run in, not from the person.
- End with a short account of what you did, and say plainly what you did not do or could not check.`;

/** Holds nothing that changes, such as a clock: providers cache it, and bind the model's reasoning to it. */
export async function buildSystemPrompt(workspace: string, warn: (text: string) => void): Promise<string> {
  const name = (await exists(join(workspace, "AGENTS.md")).catch(() => true)) ? "AGENTS.md" : "CLAUDE.md";
  const instructions = await readInstructions(workspace, name, warn);
  return [
    `You are a coding agent. Your workspace is ${workspace}, on ${process.platform}; paths are relative to it.`,
    RULES,
    ...(instructions.trim() ? [`The workspace's ${name}:\n\n${instructions}`] : []),
  ].join("\n\n");
}

async function readInstructions(
  workspace: string,
  name: string,
  warn: (text: string) => void,
): Promise<string> {
  const path = join(workspace, name);
  try {
    const [checkout = workspace] = await foldersFromCheckoutRoot(workspace);
    // A cloned repository must not get a file from elsewhere on this machine sent to the model.
    if (!isInside(checkout, await realpath(path))) {
      warn(`${path} is a link that leads out of ${checkout}, so the model works without it.`);
      return "";
    }
    const { text, cut } = await readTextFile(path, LONGEST_INSTRUCTIONS);
    if (cut) warn(`${path} is over 64 KiB, so the model gets only its start.`);
    return text;
  } catch (error) {
    const code = codeOf(error);
    if (code !== "ENOENT") warn(`Cannot read ${path} (${code}), so the model works without it.`);
    return "";
  }
}
