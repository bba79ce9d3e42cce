import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { type Finished, Repo, runProgram, tmpWorkspace, writeFiles } from "@handrail/testkit";
import { expect } from "vitest";
import { BIN } from "../handrail.js";
import { addedLines, makeDirtyCheckout } from "../persons-checkout.js";
import type { Agent } from "./agents/agent.js";
import { AGENTS, AGENTS_NODE, type AgentName, programFolder } from "./agents/agents.js";
import { type ScriptedModel, type Step, startScriptedModel } from "./model/server.js";
import { recordingScript } from "./recording.js";

const LIFE_MS = 300_000;

/** A person's dirty checkout and empty home, with one real agent that talks to a scripted model. */
export class World {
  readonly dir = tmpWorkspace("host");
  readonly repo = makeDirtyCheckout(join(this.dir, "work/repo"));
  readonly home = new Repo(join(this.dir, "home"));
  readonly agent: Agent;
  readonly env: Record<string, string>;

  private constructor(
    readonly name: AgentName,
    readonly model: ScriptedModel,
  ) {
    this.agent = AGENTS[name];
    const cache = join(programFolder(name), "cache");
    const { files, env } = this.agent.configure({ repo: this.repo.dir, url: model.url, cache });
    const texts = Object.entries(files).map(([path, value]) => [
      path,
      typeof value === "string" ? value : JSON.stringify(value),
    ]);
    writeFiles(this.home.dir, {
      ...Object.fromEntries(texts),
      ".gitconfig": "[user]\nname = Person\nemail = person@example.invalid\n",
    });
    const [bin, temp] = [join(this.dir, "bin"), join(this.dir, "tmp")];
    for (const folder of [bin, temp]) mkdirSync(folder);
    symlinkSync(AGENTS_NODE, join(bin, "node"));
    symlinkSync(join(programFolder(name), "node_modules", this.agent.bin), join(bin, name));
    this.env = {
      HOME: this.home.dir,
      TMPDIR: temp,
      PATH: `${bin}:/usr/bin:/bin`,
      SHELL: "/bin/bash",
      LANG: "C.UTF-8",
      NO_COLOR: "1",
      ...env,
    };
  }

  static async create(name: AgentName): Promise<World> {
    if (Object.keys(networkInterfaces()).join() !== "lo")
      throw new Error("Run this with `npm run test:hosts`.");
    return new World(name, await startScriptedModel());
  }

  /** Runs a program in the checkout, or in `cwd` as seen from there. */
  run(file: string, args: string[], cwd = "."): Promise<Finished> {
    return runProgram(file, args, { cwd: this.repo.path(cwd), env: this.env, lifeMs: LIFE_MS });
  }

  handrail(...args: string[]): Promise<Finished> {
    return this.run(process.execPath, [BIN, ...args]);
  }

  /** Installs the hooks as a global Handrail would. What they are sent is then kept. */
  async install(args: string[] = [], host: string = this.name): Promise<void> {
    const link = join(this.dir, "bin/handrail");
    symlinkSync(BIN, link);
    expect(await this.handrail("install", host, ...args)).toMatchObject({ exitCode: 0 });
    rmSync(link);
    writeFileSync(link, recordingScript(this), { mode: 0o755 });
  }

  /** Has the agent play the steps for one prompt, to their end. */
  async prompt(steps: Step[], { resume = false, cwd = ".", args = this.agent.headless } = {}): Promise<void> {
    const script = resume ? "again" : "main";
    this.model.scripts[script] = steps;
    const { exitCode, stdout, stderr } = await this.run(this.name, args(`SCRIPT_${script}`, resume), cwd);
    expect({ exitCode, stepsLeft: steps.length }, stdout + stderr).toEqual({ exitCode: 0, stepsLeft: 0 });
  }

  /** The person saves a file with one line changed. */
  save(path: string, from: string, to: string): void {
    this.repo.write({ [path]: this.repo.read(path).replace(from, to) });
  }

  /** What `handrail diff` gives for the agent that worked last. */
  async changes(
    cwd = ".",
  ): Promise<{ lines: string[]; unclaimed: string[]; otherIds: string[]; uncertain: boolean }> {
    const changes = JSON.parse((await this.run(process.execPath, [BIN, "diff", "--json"], cwd)).stdout);
    return { otherIds: [], ...changes, lines: addedLines(changes.patch) };
  }

  /** One agent is recorded, with exactly these lines. */
  async expectRecorded(...lines: string[]): Promise<void> {
    const { lines: found, unclaimed, otherIds } = await this.changes();
    expect({ lines: found, unclaimed, otherIds }).toEqual({
      lines: lines.sort(),
      unclaimed: [],
      otherIds: [],
    });
  }
}
