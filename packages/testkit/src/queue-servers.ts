import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { type RunningProgram, runProgram, startProgram } from "./program.js";
import { Repo } from "./repo.js";
import { waitFor } from "./wait-for.js";
import { tmpWorkspace } from "./workspace.js";

const LIFE_MS = 30 * 60_000;

/** A real redis-server on loopback. */
export interface RedisServer {
  /** Without the password. */
  url: string;
  port: number;
  /** With `tls`, the file of its certificate. */
  certificate: string;
  /** Ends it with SIGKILL. */
  kill(): Promise<void>;
  /** Starts it again on the same port, with its data unless it is to `forget` them. */
  start(options?: { forget?: boolean }): Promise<void>;
  /** What redis-cli prints for a command. */
  ask(...command: string[]): Promise<string>;
}

/** Starts the machine's `redis-server`, which writes each change to disk. `tls` also needs `openssl`. */
export async function startRedis({ password = "", tls = false } = {}): Promise<RedisServer> {
  const [home, port] = [tmpWorkspace("redis"), await freePort()];
  const [certificate, key] = [join(home, "cert.pem"), join(home, "key.pem")];
  if (tls) {
    const subject = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1";
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 ${subject}`;
    await runProgram("openssl", [...request.split(" "), "-keyout", key, "-out", certificate]);
  }
  const listening = tls
    ? {
        port: 0,
        "tls-port": port,
        "tls-cert-file": certificate,
        "tls-key-file": key,
        "tls-auth-clients": "no",
      }
    : { port };
  let [dir, server]: [string, RunningProgram?] = [home];
  const redis: RedisServer = {
    url: `${tls ? "rediss" : "redis"}://127.0.0.1:${port}`,
    port,
    certificate,
    async kill() {
      server?.child.kill("SIGKILL");
      await server?.finished;
    },
    async start({ forget = false } = {}) {
      if (forget) dir = tmpWorkspace("redis");
      const settings = { ...listening, bind: "127.0.0.1", dir, appendonly: "yes", requirepass: password };
      const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
      server = startProgram("redis-server", args, { lifeMs: LIFE_MS });
      await untilItSays(server, "Ready to accept connections");
    },
    async ask(...command) {
      const args = [
        "-h",
        "127.0.0.1",
        "-p",
        String(port),
        ...(tls ? ["--tls", "--cacert", certificate] : []),
      ];
      const env = password ? { REDISCLI_AUTH: password } : {};
      return (await runProgram("redis-cli", [...args, ...command], { env })).stdout.trim();
    },
  };
  await redis.start();
  return redis;
}

/** A bare repository that `git daemon` serves on loopback, for pushes too. */
export async function startGitRemote(): Promise<{ url: string; bare: Repo; stop(): Promise<unknown> }> {
  const [bare, port] = [new Repo(tmpWorkspace("remote")), await freePort()];
  bare.git("init", "-q", "--bare");
  // `git daemon` would start this as a child, which SIGKILL would miss.
  const program = join(bare.git("--exec-path").trim(), "git-daemon");
  const args = ["--verbose", "--export-all", "--enable=receive-pack", "--listen=127.0.0.1", `--port=${port}`];
  const daemon = startProgram(program, [...args, "--reuseaddr", bare.dir], { lifeMs: LIFE_MS });
  await untilItSays(daemon, "Ready to rumble");
  const stop = (): Promise<unknown> => (daemon.child.kill("SIGKILL") ? daemon.finished : Promise.resolve());
  return { url: `git://127.0.0.1:${port}${bare.dir}`, bare, stop };
}

/** Waits for a program's sign that it is ready, and fails with its output if it ends first. */
export async function untilItSays({ child, output, finished }: RunningProgram, words: string): Promise<void> {
  const said = (): string => output.stdout + output.stderr;
  const hasEnded = (): boolean => child.pid === undefined || child.exitCode !== null;
  await Promise.race([finished, waitFor(`"${words}"`, () => said().includes(words) || hasEnded())]);
  if (!said().includes(words)) throw new Error(`${child.spawnfile} ended early: ${said()}`);
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
