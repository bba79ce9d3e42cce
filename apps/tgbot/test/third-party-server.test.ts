import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { waitFor } from "@handrail/testkit";
import TelegramServer from "telegram-test-api";
import { expect, onTestFinished, test } from "vitest";
import { OWNER, setScene } from "./harness.js";

test("a prompt is answered through telegram-test-api", async () => {
  const { telegram, start } = await setScene();
  const token = telegram.env.TELEGRAM_BOT_TOKEN;
  // Its own start() cannot take a free port, so its routes are served from a server of ours.
  const http = createServer();
  await once(http.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => http.close().closeAllConnections());
  const server = new TelegramServer({ host: "127.0.0.1", port: (http.address() as AddressInfo).port });
  http.on("request", server.webServer as RequestListener);

  await start({ TELEGRAM_API_BASE_URL: server.config.apiURL });
  const client = server.getClient(token, { userId: OWNER, chatId: OWNER });
  await client.sendMessage(client.makeMessage("hello"));
  const said = (): string[] =>
    server.storage.botMessages.map(({ message }: { message: { text: string } }) => message.text);
  await waitFor("the answer", () => said().some((text) => text.startsWith("Echo")));
  expect(said()).toContain("Echo: hello");
});
