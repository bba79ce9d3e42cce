import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { onCleanUp } from "@handrail/testkit";
import { type Body, type Call, toolsOf, userText, WIRES } from "./wires.js";

/** A reply with one call, a reply with parallel calls, or something that happens between two replies. */
export type Step = Call | Call[] | (() => unknown);

/** A model that plays the script which the latest `SCRIPT_name` in the conversation names. */
export interface ScriptedModel {
  url: string;
  scripts: Record<string, Step[]>;
  /** Each request of an agent's own loop, as text. */
  requests: string[];
}

/** Unlike testkit's server, it enforces no rules, and takes whatever the real agents send. */
export async function startScriptedModel(): Promise<ScriptedModel> {
  const model: ScriptedModel = { url: "", scripts: {}, requests: [] };
  const server = createServer((request, response) => void answer(model, request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onCleanUp(() => server.close().closeAllConnections());
  model.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return model;
}

async function answer(
  model: ScriptedModel,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { url = "", method, headers } = request;
  const wire = WIRES.find(([pattern]) => method === "POST" && pattern.test(url))?.[1];
  if (!wire) return void response.writeHead(404, { "content-type": "application/json" }).end("{}");
  const bytes = await buffer(request);
  const text = String(headers["content-encoding"] === "gzip" ? gunzipSync(bytes) : bytes);
  const body = JSON.parse(text) as Body;
  // Codex offers its tools even when it asks for a title.
  const isLoop = toolsOf(body).length > 0 && !text.includes("single-line task title");
  if (isLoop) model.requests.push(text);
  const name = [...userText(body).matchAll(/SCRIPT_([a-z]+)/g)].at(-1)?.[1] ?? "";
  const reply = wire(isLoop ? await nextCalls(model.scripts[name] ?? []) : undefined, body, url);
  response.writeHead(200, {
    "content-type": Array.isArray(reply) ? "text/event-stream" : "application/json",
  });
  response.end(Array.isArray(reply) ? reply.map(toEvent).join("") : JSON.stringify(reply));
}

async function nextCalls(script: Step[]): Promise<Call[] | undefined> {
  const step = script.shift();
  if (typeof step !== "function") return step && [step].flat();
  await step();
  return nextCalls(script);
}

function toEvent(event: object | string): string {
  if (typeof event === "string") return `data: ${event}\n\n`;
  return `${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}
