import { join } from "node:path";
import { freePort } from "./loopback.js";
import { SERVER_LIFE_MS, startProgram, untilItSays } from "./program.js";
import { Repo } from "./repo.js";
import { tmpWorkspace } from "./workspace.js";

/** A bare repository that `git daemon` serves on loopback, for pushes too. */
export async function startGitRemote(): Promise<{ url: string; bare: Repo; stop(): Promise<unknown> }> {
  const [bare, port] = [new Repo(tmpWorkspace("remote")), await freePort()];
  bare.git("init", "-q", "--bare");
  // `git daemon` would start this as a child, which SIGKILL would miss.
  const program = join(bare.git("--exec-path").trim(), "git-daemon");
  const args = ["--verbose", "--export-all", "--enable=receive-pack", "--listen=127.0.0.1", `--port=${port}`];
  const daemon = startProgram(program, [...args, "--reuseaddr", bare.dir], { lifeMs: SERVER_LIFE_MS });
  await untilItSays(daemon, "Ready to rumble");
  const stop = (): Promise<unknown> => (daemon.child.kill("SIGKILL") ? daemon.finished : Promise.resolve());
  return { url: `git://127.0.0.1:${port}${bare.dir}`, bare, stop };
}
