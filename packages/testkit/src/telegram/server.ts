import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { join } from "node:path";
import { onCleanUp } from "../clean-up.js";
import { listenOnLoopback } from "../loopback.js";
import { BOT, BotApi } from "./bot-api.js";
import { type ChatOptions, TelegramChat } from "./chat.js";
import { readParams } from "./read-params.js";
import { FloodControl } from "./rules.js";
import { badRequest, type Params, Rejection } from "./wire.js";

const TOKEN = `${BOT.id}:loopback_token-0123456789abcdefghijklm`;

/** Instead of an answer: an error of the API, a proxy's HTML error page, a reset connection, or silence. */
type Fault = { code: number; description: string; retryAfter?: number } | "bad-gateway" | "reset" | "silence";

interface Call {
  method: string;
  params: Params;
}

export interface TelegramServer {
  api: BotApi;
  /** Every call with the right token. */
  calls: Call[];
  /** How the calls that broke a rule were answered. */
  violations: string[];
  /** The settings that point the bot at this server. */
  env: { TELEGRAM_BOT_TOKEN: string; TELEGRAM_API_BASE_URL: string };
  /** Opens a chat for a person. */
  chat(options: ChatOptions): TelegramChat;
  /** Fails the next `times` calls of `method` that `when` accepts. The returned function ends the fault. */
  fail(
    method: string,
    fault: Fault,
    options?: { times?: number; when?(params: Params): boolean },
  ): () => void;
  close(): void;
}

interface TelegramOptions {
  /** Enforces Telegram's rates too. */
  rateLimits?: boolean;
  /** Acts as a self-hosted server with these flags, which keeps files on disk and serves none. */
  selfHosted?: { dir: string; local: boolean };
}

/** Serves the Bot API on loopback and enforces its documented rules. */
export async function startTelegramServer({
  rateLimits,
  selfHosted,
}: TelegramOptions = {}): Promise<TelegramServer> {
  const disk = selfHosted && { ...selfHosted, dir: join(selfHosted.dir, TOKEN) };
  const api = new BotApi(rateLimits ? new FloodControl() : undefined, disk);
  const calls: Call[] = [];
  const violations: string[] = [];
  const faults = new Set<(call: Call) => Fault | undefined>();

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [, isFile, token, method = ""] = /^(\/file)?\/bot([^/]*)\/(.*)$/.exec(request.url ?? "") ?? [];
    if (token !== TOKEN) return reject(response, new Rejection(401, "Unauthorized"));
    const call = { method: isFile ? "download" : method, params: await readParams(request) };
    calls.push(call);
    for (const match of faults) {
      const fault = match(call);
      if (fault) return inject(response, fault);
    }
    if (isFile && selfHosted) return reject(response, new Rejection(404, "Not Found"));
    if (isFile) return void response.end(api.files.get(method.replace("documents/", "")));
    reply(response, 200, { ok: true, result: await api.call(method, call.params) });
  }

  const server = createServer((request, response) => {
    serve(request, response).catch((error: unknown) => {
      const rejection = error instanceof Rejection ? error : badRequest(String(error));
      if (error instanceof Rejection && error.code !== 409 && !error.parameters?.migrate_to_chat_id)
        violations.push(error.message);
      reject(response, rejection);
    });
  });
  const port = await listenOnLoopback(server);
  const close = (): void => server.close().closeAllConnections();
  onCleanUp(close);

  return {
    api,
    calls,
    violations,
    close,
    env: { TELEGRAM_BOT_TOKEN: TOKEN, TELEGRAM_API_BASE_URL: `http://127.0.0.1:${port}` },
    chat: (options) => new TelegramChat(api, options),
    fail(method, fault, { times = 1, when = () => true } = {}) {
      let left = times;
      const match = (call: Call): Fault | undefined =>
        call.method === method && when(call.params) && left-- > 0 ? fault : undefined;
      faults.add(match);
      return () => faults.delete(match);
    },
  };
}

function inject(response: ServerResponse, fault: Fault): void {
  if (fault === "reset") response.destroy();
  else if (fault === "bad-gateway") response.writeHead(502).end("<html>502 Bad Gateway</html>");
  else if (fault !== "silence")
    reject(response, new Rejection(fault.code, fault.description, { retry_after: fault.retryAfter }));
}

function reject(response: ServerResponse, { code, message, parameters }: Rejection): void {
  reply(response, code, { ok: false, error_code: code, description: message, parameters });
}

function reply(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}
