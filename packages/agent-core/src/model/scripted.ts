import { randomUUID } from "node:crypto";
import { type LanguageModel, simulateReadableStream } from "ai";
import type { Model } from "./model.js";

type Provided = Extract<LanguageModel, { specificationVersion: "v3" }>;
type Prompt = Parameters<Provided["doStream"]>[0]["prompt"];
type StreamPart =
  Awaited<ReturnType<Provided["doStream"]>>["stream"] extends ReadableStream<infer Part> ? Part : never;

interface ScriptedReply {
  text?: string;
  calls?: { name: string; input: Record<string, unknown> }[];
}

/** For a phrase that a prompt holds, the replies of that turn in order. */
export type Script = Record<string, ScriptedReply[]>;

/** A model that plays a script and needs no key. All else of a turn is real. */
export function scriptedModel(script: Script): Model {
  const language: Provided = {
    specificationVersion: "v3",
    provider: "scripted",
    modelId: "scripted",
    supportedUrls: {},
    doGenerate: () => Promise.reject(new Error("The scripted model only streams.")),
    doStream: async ({ prompt }) => ({
      stream: simulateReadableStream({ chunks: partsOf(nextReply(script, prompt)) }),
    }),
  };
  return { name: "scripted", server: "the script", contextLimit: Number.POSITIVE_INFINITY, language };
}

function nextReply(script: Script, prompt: Prompt): ScriptedReply {
  const [request, ...turn] = prompt.slice(prompt.findLastIndex(({ role }) => role === "user"));
  const parts = request?.role === "user" ? request.content : [];
  const text = parts.map((part) => (part.type === "text" ? part.text : "")).join("");
  // Notes from earlier turns come before the prompt, so the phrase nearest the end is the one meant.
  const [phrase] = Object.keys(script)
    .filter((known) => text.includes(known))
    .sort((a, b) => text.lastIndexOf(b) - text.lastIndexOf(a));
  const reply = script[phrase ?? ""]?.[turn.filter(({ role }) => role === "assistant").length];
  if (!reply) throw new Error(`it has no reply to "${text}"`);
  return reply;
}

function partsOf({ text = "", calls = [] }: ScriptedReply): StreamPart[] {
  return [
    { type: "text-start", id: "text" },
    { type: "text-delta", id: "text", delta: text },
    { type: "text-end", id: "text" },
    ...calls.map(
      ({ name, input }): StreamPart => ({
        type: "tool-call",
        toolCallId: randomUUID(),
        toolName: name,
        input: JSON.stringify(input),
      }),
    ),
    {
      type: "finish",
      finishReason: { unified: calls.length > 0 ? "tool-calls" : "stop", raw: undefined },
      usage: {
        inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
        outputTokens: { total: 0, text: 0, reasoning: 0 },
      },
    },
  ];
}
