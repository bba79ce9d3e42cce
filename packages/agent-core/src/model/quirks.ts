import type { ModelMessage } from "ai";
import * as mends from "./mends.js";

/** Something that some chat-completions servers need. */
interface Quirk {
  /** Matches "HOST ID" where it is known to apply. */
  known: RegExp;
  /** The refusal by which any other server, such as a gateway, shows that it applies there too. */
  askedFor?: RegExp;
  /** The refusal by which a server shows that it does not. */
  refused?: RegExp;
  /** Without it, the quirk is about which parts of the stored history a request is made from. */
  mend?(messages: ModelMessage[]): ModelMessage[];
}

const MISTRAL = /mistral|(code|dev|magi|mini)stral|[mp]ixtral/i;

const QUIRKS = {
  // Gemini 3.
  "signed-calls": {
    known: / (models\/)?gemini-(?![12]\b)/,
    askedFor: /missing.{0,20}thought[_ ]signature/i,
    mend: mends.standInForSignatures,
  },
  // DeepSeek and Kimi, when they think.
  "all-reasoning": {
    known: /^api\.(deepseek\.com|moonshot\.\w+) | deepseek-(v[4-9]|flash|pro|reasoner)/,
    askedFor: /reasoning_content.{0,60}(passed back|missing|required)|missing.{0,5}reasoning_content/i,
    mend: mends.standInForReasoning,
  },
  // Groq and Cerebras, for reasoning that was stored without the name of its field; Mistral behind a gateway.
  "no-reasoning": {
    known: /^api\.cerebras\.ai /,
    askedFor: /\breasoning(_content)?\b.{0,60}(unsupported|not (supported|permitted|allowed))/i,
    mend: mends.leaveOutReasoning,
  },
  "no-user-after-result": {
    known: MISTRAL,
    askedFor: /unexpected role .?user.? after role .?tool|roles must alternate/i,
    mend: mends.answerBeforeUser,
  },
  "nine-character-ids": { known: MISTRAL, askedFor: /with a length of 9/, mend: mends.shortenIds },
  // Kimi reads its own call ids, and loses its way with others. Claude's allow no dot or colon.
  "own-ids": {
    known: /^(?!.*claude)/i,
    refused: /tool_use\.id|tool.call.id.{0,40}(pattern|unique|duplicate)/i,
  },
  // Claude at OpenRouter and other gateways caches only what is marked.
  "cache-mark": { known: / ~?anthropic\//, refused: /cache_control/, mend: mends.markForCache },
} satisfies Record<string, Quirk>;

type Name = keyof typeof QUIRKS;

const ROWS = Object.entries(QUIRKS) as [Name, Quirk][];

/** The quirks of one model at one server: those known beforehand, and those learnt from its refusals. */
export class Quirks {
  readonly #on: Set<Name>;

  constructor(host: string, id: string) {
    this.#on = new Set(ROWS.filter(([, { known }]) => known.test(`${host} ${id}`)).map(([name]) => name));
  }

  has(name: Name): boolean {
    return this.#on.has(name);
  }

  /** Changes with all that is learnt, also in another conversation. */
  get state(): string {
    return [...this.#on].join();
  }

  /** Takes in the words with which the server refused a request. */
  learn(words: string): void {
    for (const [name, { askedFor, refused }] of ROWS) {
      if (askedFor?.test(words)) this.#on.add(name);
      if (refused?.test(words)) this.#on.delete(name);
    }
  }

  /** A request's messages as this server takes them. */
  mend(messages: ModelMessage[]): ModelMessage[] {
    return ROWS.reduce((so, [name, { mend }]) => (mend && this.has(name) ? mend(so) : so), messages);
  }
}
