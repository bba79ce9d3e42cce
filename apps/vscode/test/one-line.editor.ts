import { readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { runProgram, tmpRepo, tmpWorkspace, writeFiles } from "@handrail/testkit";
import { expect, test } from "vitest";
import { agentIn, HANDRAIL } from "./agent.js";
import { installed } from "./editor.js";

const MANUAL = readFileSync(new URL("../../../docs/editors.md", import.meta.url), "utf8");
const NAME = "-it's $(touch ran) 100%!.txt";
const VIM_KEYS = ["-c", "normal Gomine", "-c", "wq", "--", NAME];

test.each([
  ["vim", "vim", (config: string) => ["-N", "-n", "-es", "-u", config, ...VIM_KEYS]],
  ["nvim", "lua", (config: string) => ["--headless", "-n", "-u", config, ...VIM_KEYS]],
  [
    "emacs",
    "elisp",
    (config: string) => [
      "--batch",
      "-l",
      config,
      `./${NAME}`,
      "--eval",
      '(progn (goto-char (point-max)) (insert "mine\\n") (save-buffer 0))',
    ],
  ],
])(
  "with the manual's line, what %s saves during the agent's script is the person's",
  async (editor, language, args) => {
    const tools = tmpWorkspace("tools");
    writeFiles(tools, {
      [`config.${language}`]: MANUAL.split(`\`\`\`${language}\n`)[1]?.split("```")[0] ?? "",
    });
    symlinkSync(HANDRAIL, join(tools, "handrail"));
    const repo = tmpRepo({ [NAME]: "one\n" });
    const agent = agentIn(repo);

    const end = await agent.startScript();
    repo.write({ generated: "by the script\n" });
    const env = { PATH: `${tools}${delimiter}${process.env.PATH}` };
    const ended = await runProgram(installed(editor), args(join(tools, `config.${language}`)), {
      cwd: repo.dir,
      env,
    });
    await end();

    expect(ended).toMatchObject({ exitCode: 0 });
    expect(await agent.owners(NAME)).toEqual({ 2: "person" });
    expect((await agent.guard.changes()).paths).toEqual(["generated"]);
  },
);
