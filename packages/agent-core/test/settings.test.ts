import { join } from "node:path";
import { tmpWorkspace, writeFiles } from "@handrail/testkit";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { chooseModel, loadSettings } from "../src/settings/index.js";

function configFile(content: string | Uint8Array) {
  const dir = tmpWorkspace();
  writeFiles(dir, { env: content });
  return join(dir, "env");
}

const modelOf = async (env: NodeJS.ProcessEnv, name?: string) =>
  chooseModel(await loadSettings({ env }), name);

test("flags win over variables, and variables over the config file", async () => {
  const settings = await loadSettings({
    flags: { A: "flag", B: undefined },
    env: { A: "env", B: "env", C: " " },
    configFile: configFile("A=file\nB=file\nC=file\n"),
  });

  expect(["A", "B", "C", "D"].map(settings.get)).toEqual(["flag", "env", "file", undefined]);
});

describe("a config file", () => {
  const text = "# Clé\nAI_MODEL=openai/café\n";

  test.each(
    Object.entries({
      CRLF: text.replaceAll("\n", "\r\n"),
      "a BOM before the first name": "\ufeffAI_MODEL=openai/café",
      "UTF-16": Buffer.from(`\ufeff${text}`, "utf16le"),
      "big-endian UTF-16": Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
      "a stray byte in a comment": Buffer.concat([Buffer.from("# Clé\n", "latin1"), Buffer.from(text)]),
      "shell syntax": "export AI_MODEL = 'openai/café'  # the small one",
      "curled quotes": "AI_MODEL=“openai/café”\n",
    }),
  )("is read with %s", async (_how, content) => {
    const settings = await loadSettings({ env: {}, configFile: configFile(content) });

    expect(settings.get("AI_MODEL")).toBe("openai/café");
  });

  test.each([
    ["in its value", "# Clé\r\nAI_MODEL=old\r\nAI_MODEL=openai/café\r\n", 3],
    ["around its value", "AI_MODEL=\x93openai/a\x94", 1],
    ["before its name", "A=é\n\xa0AI_MODEL=openai/a", 2],
    ["on a later line of its value", 'AI_MODEL="a\né"', 2],
  ])("names the line of a setting with bytes that are not UTF-8 %s", async (_where, content, line) => {
    const path = configFile(Buffer.from(`${content}\nAI_MAX_STEPS=5 # é`, "latin1"));
    const settings = await loadSettings({ env: {}, configFile: path });
    const overridden = await loadSettings({ env: { AI_MODEL: "b" }, configFile: path });

    expect(() => settings.get("AI_MODEL")).toThrow(`is not UTF-8, so AI_MODEL on line ${line} cannot`);
    expect([settings.number("AI_MAX_STEPS"), overridden.get("AI_MODEL")]).toEqual([5, "b"]);
  });

  test("is looked for in XDG_CONFIG_HOME, and then in ~/.config", async () => {
    const [home, xdg] = [tmpWorkspace(), tmpWorkspace()];
    vi.stubEnv("HOME", home).stubEnv("XDG_CONFIG_HOME", xdg);
    onTestFinished(() => void vi.unstubAllEnvs());
    const found = async () => (await loadSettings({ env: {} })).get("A");

    writeFiles(home, { ".config/handrail/env": "A=home" });
    expect(await found()).toBe("home");
    writeFiles(xdg, { "handrail/env": "A=xdg" });
    expect(await found()).toBe("xdg");
  });

  test.each([
    ["is missing", join(tmpWorkspace(), "none"), /Cannot read.*none \(ENOENT\)/],
    ["is a folder", tmpWorkspace(), /EISDIR/],
    ["is binary", configFile(new Uint8Array([1, 0, 2])), /not text/],
    ["is huge", configFile("#".repeat(2 ** 20 + 1)), /over 1 MiB/],
  ])("that %s is a set-up error", async (_what, path, message) => {
    await expect(loadSettings({ env: {}, configFile: path })).rejects.toThrow(message);
  });
});

test("secrets leave the environment, under any name, and are redacted", async () => {
  const env = {
    AI_API_KEY: "sk-0123456789",
    AUTH: "Bearer sk-0123456789",
    OPENAI_API_KEY: "x",
    PATH: "/bin",
  };

  const settings = await loadSettings({ env, configFile: configFile("TELEGRAM_BOT_TOKEN=12:abcdefgh") });

  expect(env).toEqual({ PATH: "/bin" });
  expect(settings.get("AI_API_KEY")).toBe("sk-0123456789");
  expect(settings.redact("x sk-0123456789 /bot12:abcdefgh/")).toBe("x [redacted] /bot[redacted]/");
});

test("a maker's key is withheld from commands when it is the model's, and redacted in any case", async () => {
  const env = { AI_MODEL: "google/a", GEMINI_API_KEY: "gemini-0123", GROQ_API_KEY: "groq-01234" };

  const settings = await loadSettings({ env });

  expect(Object.keys(env)).toEqual(["AI_MODEL", "GROQ_API_KEY"]);
  expect(settings.redact("gemini-0123 groq-01234")).toBe("[redacted] [redacted]");
});

describe("the model", () => {
  const local = { AI_BASE_URL: "http://127.0.0.1:1/v1" };

  test.each([
    [
      { AI_MODEL: "anthropic/a", ANTHROPIC_API_KEY: "k" },
      { provider: "anthropic", id: "a", apiKey: "k" },
    ],
    [
      { AI_MODEL: "openai/a", OPENAI_API_KEY: "k", AI_API_KEY: "own" },
      { provider: "openai", apiKey: "own" },
    ],
    [
      { AI_MODEL: "org/a", ...local, OPENAI_API_KEY: "k" },
      { provider: "compatible", id: "org/a", apiKey: undefined },
    ],
    [
      { AI_MODEL: "compatible/openai/a", ...local },
      { provider: "compatible", id: "openai/a" },
    ],
    [{ AI_MODEL: "a", ...local, AI_CONTEXT_LIMIT: "128,000" }, { contextLimit: 128_000 }],
    [{ AI_MODEL: "a", ...local, AI_CONTEXT_LIMIT: "32k" }, { contextLimit: 32_000 }],
    [{ AI_MODEL: "a", ...local, AI_STALL_SECONDS: "1800" }, { stallMs: 1_800_000 }],
    [
      { AI_MODEL: "google/a", GEMINI_API_KEY: "k" },
      { provider: "google", id: "a", apiKey: "k", stallMs: 120_000 },
    ],
    ...["google/gemini-3-pro", "deepseek/deepseek-v4-pro", "groq/compound", "mistral/a"].map((id) => [
      { AI_MODEL: id, ...local, GEMINI_API_KEY: "k", GROQ_API_KEY: "k" },
      { provider: "compatible", id, apiKey: undefined, contextLimit: 64_000 },
    ]),
  ])("of %j is chosen", async (env, choice) => {
    expect(await modelOf({ ...env })).toMatchObject(choice);
  });

  test.each([
    [{ ANTHROPIC_API_KEY: "k" }, /No model is set/],
    [{ AI_MODEL: "a" }, /names no provider/],
    [{ AI_MODEL: "openai/" }, /no id/],
    [{ AI_MODEL: "openai/a" }, /AI_API_KEY or OPENAI_API_KEY/],
    [{ AI_MODEL: "openai/a", AI_API_KEY: "a\nb" }, /line break/],
    [{ AI_MODEL: "a", AI_BASE_URL: "localhost:8080" }, /AI_BASE_URL is "localhost:8080"/],
    [{ AI_MODEL: "a", ...local, AI_CONTEXT_LIMIT: "128.000" }, /AI_CONTEXT_LIMIT is "128.000"/],
    [{ AI_MODEL: "a", ...local, AI_STALL_SECONDS: "90000" }, /at most 86400/],
    [{ AI_MODEL: "a", ...local, AI_MAX_OUTPUT_TOKENS: "lots" }, /AI_MAX_OUTPUT_TOKENS is "lots"/],
    [{ AI_MODEL: "a", ...local, HTTP_PROXY: "ftp://me:secret@a" }, /^HTTP_PROXY must be an address [^@]*$/],
    [{ AI_MODEL: "google/a" }, /AI_API_KEY or GEMINI_API_KEY/],
  ])("of %j is a set-up error", async (env, message) => {
    await expect(modelOf({ ...env })).rejects.toThrow(message);
  });

  test.each([
    ["localhost:1234", 3600],
    ["[::1]", 3600],
    ["192.168.1.20:8080", 3600],
    ["ollama", 3600],
    ["host.docker.internal", 3600],
    ["gpu.example.com:11434", 3600],
    ["172.32.0.1", 120],
    ["10.example.com", 120],
  ])("at %s may be silent for %i s", async (host, seconds) => {
    expect((await modelOf({ AI_MODEL: "a", AI_BASE_URL: `http://${host}/v1` })).stallMs).toBe(seconds * 1000);
  });

  test.each([
    ["https://a.invalid", { HTTPS_PROXY: "p.invalid:3128", HTTP_PROXY: "b" }, "http://p.invalid:3128"],
    ["https://a.invalid", { https_proxy: "socks5h://p.invalid", HTTPS_PROXY: "b" }, "socks5://p.invalid"],
    ["https://a.invalid", { https_proxy: "", HTTP_PROXY: "http://p.invalid" }, "http://p.invalid"],
    ["http://a.invalid", { HTTPS_PROXY: "http://p.invalid" }, undefined],
    ["http://localhost:11434", { HTTP_PROXY: "http://p.invalid" }, undefined],
  ])("at %s with %j has the proxy %s", async (AI_BASE_URL, env, url) => {
    expect((await modelOf({ AI_MODEL: "a", AI_BASE_URL, ...env })).proxy?.url).toBe(url);
  });

  test("of another company does not get AI_API_KEY", async () => {
    await expect(modelOf({ AI_MODEL: "anthropic/a", AI_API_KEY: "k" }, "openai/b")).rejects.toThrow(
      /Set OPENAI_API_KEY/,
    );
  });
});
