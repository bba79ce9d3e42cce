import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onCleanUp, runProgram, startProgram, tmpWorkspace, waitFor, writeFiles } from "@handrail/testkit";
import { chromium, type Page } from "playwright-core";

const EXTENSION = fileURLToPath(new URL("..", import.meta.url));
const LIFE_MS = 600_000;

const SETTINGS = {
  "breadcrumbs.enabled": false,
  "chat.disableAIFeatures": true,
  "editor.autoClosingBrackets": "never",
  "editor.hover.above": false,
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: "off" },
  "files.autoSave": "off",
  "git.enabled": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

/** A real VS Code with the packed extension in it, driven through a real browser. */
export interface Editor {
  page: Page;
  /** Opens a window on a folder, with one of its files in front, and waits for the extension. */
  open(folder: string, file: string): Promise<void>;
  /** Runs an entry of the command palette. */
  command(title: string): Promise<void>;
}

/** The path of a program that these tests need. */
export function installed(name: string): string {
  const paths = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
  const found = paths.find((path) => existsSync(path));
  if (!found) throw new Error(`${name} is not on the PATH. docs/editors.md says how to install it.`);
  return found;
}

async function succeed(...call: Parameters<typeof runProgram>): Promise<void> {
  const { exitCode, stdout, stderr } = await runProgram(...call);
  if (exitCode !== 0) throw new Error(`${call[0]} failed: ${stdout}${stderr}`);
}

/** Packs the extension, installs it in a new code-server beside `others`, and starts that on loopback. */
export async function startEditor(others: Record<string, string> = {}): Promise<Editor> {
  const data = tmpWorkspace("editor");
  const vsix = join(data, "handrail.vsix");
  // npm needs the machine's registry settings to fetch the packer.
  const npmEnv = { ...process.env, HOME: process.env.TESTKIT_REAL_HOME };
  await succeed("npm", ["run", "vsix", "--", "--out", vsix], {
    cwd: EXTENSION,
    env: npmEnv,
    lifeMs: LIFE_MS,
  });

  writeFiles(data, { "User/settings.json": JSON.stringify(SETTINGS) });
  writeFiles(join(data, "extensions"), others);
  const folders = ["--user-data-dir", data, "--extensions-dir", join(data, "extensions")];
  const options = { env: { EXTENSIONS_GALLERY: "{}" }, lifeMs: LIFE_MS };
  await succeed(installed("code-server"), [...folders, "--install-extension", vsix], options);
  const flags =
    "--auth none --bind-addr 127.0.0.1:0 --disable-telemetry --disable-update-check --disable-workspace-trust";
  // `timeout` makes a process group, and passes a signal on to all of the editor's processes in it.
  const limit = ["--kill-after=5", String(LIFE_MS / 1000)];
  const server = startProgram(
    "timeout",
    [...limit, installed("code-server"), ...folders, ...flags.split(" ")],
    options,
  );
  onCleanUp(() => server.child.kill("SIGTERM") && server.finished);
  const address = await waitFor(
    "code-server",
    () => /http:\/\/127\.0\.0\.1:\d+/.exec(server.output.stdout)?.[0],
  );

  const browser = await chromium.launch({
    executablePath: installed("chromium"),
    args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  onCleanUp(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1040, height: 440 } });
  page.setDefaultTimeout(90_000);

  const command = async (title: string): Promise<void> => {
    await page.keyboard.press("F1");
    await page.locator(".quick-input-box input").fill(`>${title}`);
    await page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first().click();
  };
  return {
    page,
    command,
    async open(folder, file) {
      const payload = JSON.stringify([
        ["openFile", `vscode-remote://${new URL(address).host}${join(folder, file)}`],
      ]);
      await page.goto(`${address}/?${new URLSearchParams({ folder, payload })}`);
      await page.locator(".monaco-editor .view-line").first().waitFor();
    },
  };
}
