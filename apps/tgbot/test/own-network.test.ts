import { renameSync } from "node:fs";
import { join } from "node:path";
import { startProxy, tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { obey, setScene } from "./harness.js";

test.each([
  ["with --local, on this machine", true, false, "Echo: </file>"],
  ["without --local, given its folder", false, true, "Echo: </file>"],
  ["without --local or its folder", false, false, /Could not fetch a.txt.*TELEGRAM_API_FILES_DIR/],
])("a file from a self-hosted server %s", async (_how, local, isTold, answer) => {
  const dir = tmpWorkspace();
  const { chat, start, prompts } = await setScene(obey, { selfHosted: { dir, local } });
  await start({ TELEGRAM_API_FILES_DIR: isTold ? dir : undefined });
  chat.upload("a.txt", "words");
  await chat.expect(answer);
  expect(prompts()).toEqual(local || isTold ? ['<file name="a.txt">\nwords\n</file>'] : []);
});

test("a file from a server in a container is found where its folder is mounted", async () => {
  const [inside, mounted] = [tmpWorkspace(), join(tmpWorkspace(), "data")];
  const { telegram, chat, start, prompts } = await setScene(obey, {
    selfHosted: { dir: inside, local: true },
  });
  const answer = telegram.api.call.bind(telegram.api);
  telegram.api.call = (method, params) => {
    const result = answer(method, params);
    if (method === "getFile") renameSync(inside, mounted);
    return result;
  };
  await start({ TELEGRAM_API_FILES_DIR: mounted });
  chat.upload("a.txt", "words");
  await chat.expect("Echo");
  expect(prompts()).toEqual(['<file name="a.txt">\nwords\n</file>']);
});

test("polls, answers, files and the model all go through the proxy", async () => {
  const [{ chat, start }, proxy] = await Promise.all([setScene(), startProxy()]);
  await start({ HTTP_PROXY: proxy.url });
  chat.upload("a.txt", "words");
  await chat.expect("Echo: </file>");
  for (const path of ["/getUpdates", "/file/bot", "/chat/completions", "/sendMessage"])
    expect(proxy.carried.join()).toContain(path);
});
