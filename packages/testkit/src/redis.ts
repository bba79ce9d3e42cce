import { join } from "node:path";
import { freePort } from "./loopback.js";
import { type RunningProgram, runProgram, SERVER_LIFE_MS, startProgram, untilItSays } from "./program.js";
import { tmpWorkspace } from "./workspace.js";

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
      server = startProgram("redis-server", args, { lifeMs: SERVER_LIFE_MS });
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
