import { randomUUID } from "node:crypto";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { onCleanUp } from "../clean-up.js";
import { listenOnLoopback } from "../loopback.js";
import { anthropic } from "./anthropic.js";
import { compatible } from "./compatible.js";
import type { Answer, ModelReply, ModelRequest, Refusal, Wire, WireFormat } from "./exchange.js";
import { google } from "./google.js";
import { type Dialect, dialectOf, type Maker } from "./makers.js";
import { openai } from "./openai.js";
import { enforceHistoryRules, enforceWellFormed } from "./rules.js";

/** The replies in order, or a function that picks each one. */
export type ModelScript = ModelReply[] | ((request: ModelRequest) => ModelReply | Promise<ModelReply>);

export interface ModelServer {
  /** Every request that kept the providers' rules. */
  requests: ModelRequest[];
  /** How the requests that broke a rule were answered. */
  violations: string[];
  /** The settings that point an agent at this server. */
  env(format?: WireFormat): { AI_MODEL: string; AI_BASE_URL: string; AI_API_KEY: string };
  close(): void;
}

/**
 * Serves every wire format on loopback. Like the real ones, it rejects a malformed history with 400. With `maker`, its
 * chat completions have that maker's rules and shapes too.
 */
export async function startModelServer(
  script: ModelScript,
  { maker }: { maker?: Maker } = {},
): Promise<ModelServer> {
  const dialect = dialectOf(maker);
  const wires = [anthropic, openai, google, compatible(dialect)];
  const requests: ModelRequest[] = [];
  const violations: string[] = [];
  let calls = 0;
  const newId = (name: string): string => dialect.callId?.(name, calls++) ?? `call_${randomUUID()}`;
  const pick = Array.isArray(script)
    ? () => script[requests.length - 1] ?? { status: 400, message: "The script has no more replies." }
    : script;

  const server = createServer(async (incoming, response) => {
    const wire = wires.find(({ path }) => path.test(incoming.url ?? ""));
    if (!wire) return refuse(response, { status: 404, message: "Not found" }, dialect);
    try {
      const request = await readRequest(incoming, wire);
      requests.push(request);
      const reply = await pick(request);
      if ("status" in reply) refuse(response, reply, dialect);
      else stream(response, wire, { inputTokens: JSON.stringify(request.body).length >> 2, ...reply }, newId);
    } catch (error) {
      const message = error instanceof Error ? error.message : String(error);
      violations.push(message);
      refuse(response, { status: 400, message }, dialect);
    }
  });
  const port = await listenOnLoopback(server);
  const close = (): void => server.close().closeAllConnections();
  onCleanUp(close);

  return {
    requests,
    violations,
    close,
    env: (format = "compatible") => ({
      AI_MODEL:
        format === "compatible"
          ? "test-model"
          : `${format}/${format === "google" ? "gemini-3-test" : "test-model"}`,
      AI_BASE_URL: `http://127.0.0.1:${port}/${format === "google" ? "v1beta" : "v1"}`,
      AI_API_KEY: "sk-loopback-0123456789",
    }),
  };
}

async function readRequest(incoming: IncomingMessage, { format, read }: Wire): Promise<ModelRequest> {
  const body = (await json(incoming)) as Record<string, unknown>;
  enforceWellFormed(body);
  const conversation = read(body);
  enforceHistoryRules(conversation.history, format);
  const [prompt, ...turn] = conversation.history.slice(
    conversation.history.findLastIndex(({ kind }) => kind === "user"),
  );
  return {
    ...conversation,
    format,
    body,
    apiKey:
      (incoming.headers["x-api-key"] ?? incoming.headers["x-goog-api-key"])?.toString() ??
      incoming.headers.authorization?.replace("Bearer ", ""),
    prompt: prompt?.kind === "user" ? prompt.text : "",
    results: turn.flatMap((item) => (item.kind === "result" ? [item.text] : [])),
    step: turn.filter(({ kind }, index) => kind === "result" && turn[index - 1]?.kind !== "result").length,
  };
}

function refuse(
  response: ServerResponse,
  { status, message, headers, body }: Refusal,
  { errorBody }: Dialect,
): void {
  const error = body ??
    errorBody?.(status, message) ?? { type: "error", error: { type: "api_error", message } };
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(typeof error === "string" ? error : JSON.stringify(error));
}

function stream(
  response: ServerResponse,
  wire: Wire,
  answer: Answer & { inputTokens: number },
  newId: (name: string) => string,
): void {
  const {
    text = "",
    reasoning,
    calls = [],
    inputTokens,
    fault,
    tooLong = false,
    finishReason,
    lastEvent,
  } = answer;
  const { content, finish } = wire.write({
    chunks: text.match(/.{1,24}/gsu) ?? [],
    reasoning,
    calls: calls.map(({ name, input, id = newId(name) }) => ({
      id,
      name,
      json: typeof input === "string" ? input : JSON.stringify(input),
    })),
    inputTokens,
    tooLong,
    finishReason,
    outputTokens: 1 + (text.length >> 2),
  });
  const encode = (events: (object | string)[]): string =>
    events.map((event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`).join("");

  response.writeHead(200, { "content-type": "text/event-stream" });
  response.write(encode(content), () => {
    if (fault === "reset") response.destroy();
    else if (fault !== "stall") response.end(fault === "cut" ? "" : encode(lastEvent ? [lastEvent] : finish));
  });
}
