import { createServer } from "node:http";
import { connect } from "node:net";
import type { Duplex } from "node:stream";
import { onCleanUp } from "./clean-up.js";
import { listenOnLoopback } from "./loopback.js";

export interface ProxyServer {
  /** With the user name and password that it wants. */
  url: string;
  /** The "host:port" of each tunnel that was asked for. */
  tunnels: string[];
  /** What clients have sent through them, chunk by chunk. */
  carried: string[];
}

const LOGIN = "person:proxy-password";

/** An HTTP proxy on loopback. Whichever host is asked for, a tunnel leads to that port on loopback. */
export async function startProxy(): Promise<ProxyServer> {
  const tunnels: string[] = [];
  const carried: string[] = [];
  const server = createServer().on("connect", ({ url = "", headers }, client: Duplex) => {
    tunnels.push(url);
    onCleanUp(() => client.destroy());
    client.on("error", () => {});
    if (headers["proxy-authorization"] !== `Basic ${btoa(LOGIN)}`) {
      client.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
      return;
    }
    const target = connect(Number(url.split(":").at(-1)), "127.0.0.1", () => {
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      client.pipe(target).pipe(client);
      client.on("data", (chunk) => carried.push(String(chunk)));
    });
    target.on("error", () => client.destroy());
    client.on("close", () => target.destroy());
  });
  const port = await listenOnLoopback(server);
  onCleanUp(() => server.close());
  return { url: `http://${LOGIN}@127.0.0.1:${port}`, tunnels, carried };
}
