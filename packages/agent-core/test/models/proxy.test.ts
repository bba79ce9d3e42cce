import { startProxy } from "@handrail/testkit";
import { expect, test } from "vitest";
import { startAgent } from "../start-agent.js";

test.each([
  ["", 1],
  ["example.invalid, 127.0.0.1", 0],
])("with NO_PROXY=%j, a request makes %i tunnels", async (NO_PROXY, tunnels) => {
  const proxy = await startProxy();
  const app = await startAgent([{ text: "Here." }], { env: { HTTP_PROXY: proxy.url, NO_PROXY } });

  expect(await app.send("Go")).toMatchObject({ status: "done", text: "Here." });
  expect(proxy.tunnels).toHaveLength(tunnels);
});

test("a proxy that refuses is named, without its password", async () => {
  const proxy = await startProxy();
  const { host } = new URL(proxy.url);
  const env = { AI_BASE_URL: `https://${host}/v1`, HTTPS_PROXY: `http://person:mistyped@${host}` };
  const app = await startAgent([], { env });

  const { error } = await app.send("Go");

  expect(error).toMatch(/cannot be reached \(.*407.*HTTPS_PROXY/);
  expect([error?.includes("mistyped"), proxy.tunnels[0]]).toEqual([false, host]);
});
