import { writeFileSync } from "node:fs";
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Approver } from "@handrail/agent-core";
import type { Settings } from "@handrail/agent-core/settings";
import { SpawnGitRunner } from "@handrail/git-runner";
import { EXIT } from "../exit.js";
import { Screen } from "../screen/screen.js";
import { textView, type View } from "../screen/view.js";
import { Session } from "../session.js";
import { createProject } from "./project.js";
import { SCENES, type Stage } from "./scenes.js";
import { demoModel } from "./script.js";

const NO_SETTINGS: Settings = { get: () => undefined, number: () => undefined, redact: (text) => text };

/** Runs the real agent on a scripted model in a scratch repository. `advice` is printed last. */
export async function runDemo(signal: AbortSignal, advice?: string): Promise<number> {
  const screen = new Screen(process.stdout);
  screen.line(
    "Demo. The model is scripted, so no key is needed. The agent, its tools and git are real.",
    "bold",
  );
  const scratch = await realpath(await mkdtemp(join(tmpdir(), "handrail-demo-")));
  try {
    keepInside(scratch);
    const stage = await setStage(join(scratch, "shop"), screen, signal);
    const shown = await playScenes(stage, screen).finally(() => stage.session.agent.close());
    if (advice)
      screen.line(`\nNo model is set, so that was the demo.\n${advice}\nSee minimal-agent --help.`, "bold");
    return shown ? EXIT.done : EXIT.failed;
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** The person's git hooks and signing key have no part in the demo, and it leaves nothing in their home. */
function keepInside(scratch: string): void {
  Object.assign(process.env, {
    GIT_CONFIG_GLOBAL: join(scratch, "gitconfig"),
    GIT_CONFIG_NOSYSTEM: "1",
    XDG_CONFIG_HOME: scratch,
    XDG_STATE_HOME: scratch,
  });
}

async function setStage(dir: string, screen: Screen, signal: AbortSignal): Promise<Stage> {
  const runner = new SpawnGitRunner(dir);
  await createProject(dir, runner);
  const options = { directory: dir, gitignore: "self" as const, protect: [dir] };
  const show = textView(screen);
  let save: (() => void) | undefined;
  const view: View = (event) => {
    show(event);
    // Output proves that the tests have started, and their step cannot end before this returns.
    if (event.type === "output") save?.();
  };
  const session = await Session.start(options, NO_SETTINGS, view, demoModel);
  const approve: Approver = async () => ({ status: "approved" });
  return {
    dir,
    session,
    signal,
    say(line) {
      screen.line(`> ${line}`, "bold");
      return session.submit(line, { signal, approve });
    },
    saveDuringTests(name, text) {
      save = () => {
        save = undefined;
        writeFileSync(join(dir, name), text);
        screen.line(`(You save ${name} while the tests run.)`, "yellow");
      };
    },
    repair(gate) {
      screen.line(`$ minimal-agent repair --gate "${gate}"`, "bold");
      return session.repair({ gate, maxAttempts: 1 }, { signal, approve });
    },
    async git(...args) {
      const { stdout } = await runner.run(args, { signal });
      screen.line(`$ git ${args.join(" ")}`, "bold");
      screen.diff(stdout);
      return stdout;
    },
  };
}

async function playScenes(stage: Stage, screen: Screen): Promise<boolean> {
  for (const [index, { title, claim, play }] of SCENES.entries()) {
    screen.line(`\n── ${index + 1}. ${title}`, "cyan");
    if (!(await play(stage))) {
      screen.line("This scene did not go as it should. The output above shows what happened.", "red");
      return false;
    }
    screen.line(claim, "green");
  }
  return true;
}
