import { isThisMachine } from "./addresses.js";
import type { Settings } from "./settings.js";
import { SetupError } from "./setup-error.js";

/** The proxy that the settings name for a server. */
export interface ProxyChoice {
  /** The setting that names it. Messages give this and not the address, which can hold a password. */
  variable: string;
  url: string;
  /** The hosts that are reached directly all the same. */
  except: string;
}

const FOR_HTTP = ["http_proxy", "HTTP_PROXY"];
const FOR_HTTPS = ["https_proxy", "HTTPS_PROXY", ...FOR_HTTP];
/** Node's `fetch` gives up by itself after this much silence. */
const NODE_PATIENCE_MS = 300_000;

/** Reads the usual proxy variables for a server's address. Throws a SetupError. */
export function chooseProxy(settings: Settings, address: string): ProxyChoice | undefined {
  const server = new URL(address);
  const variable = (server.protocol === "https:" ? FOR_HTTPS : FOR_HTTP).find((name) => settings.get(name));
  if (variable === undefined) return undefined;

  // curl takes both of these spellings, so they are in people's profiles.
  const url = (settings.get(variable) ?? "")
    .replace(/^(?!\w+:\/\/)/, "http://")
    .replace(/^socks5h:/, "socks5:");
  if (!/^(https?|socks5?):/i.test(url) || !URL.canParse(url))
    throw new SetupError(`${variable} must be an address such as http://proxy.example.com:3128.`);
  // A proxy elsewhere would take "localhost" for itself.
  if (isThisMachine(server) && !isThisMachine(new URL(url))) return undefined;
  return { variable, url, except: settings.get("no_proxy") ?? settings.get("NO_PROXY") ?? "" };
}

/** A `fetch` that goes through the proxy, and sits out at least `patienceMs` of silence. Loads undici only for those. */
export async function fetchThrough(proxy: ProxyChoice | undefined, patienceMs = 0): Promise<typeof fetch> {
  if (!proxy && patienceMs < NODE_PATIENCE_MS) return fetch;
  const { default: undici } = await import("undici");
  const { url = "", except = "" } = proxy ?? {};
  const agent = new undici.EnvHttpProxyAgent({
    httpProxy: url,
    httpsProxy: url,
    noProxy: except,
    // Every caller has a deadline of its own.
    headersTimeout: 0,
    bodyTimeout: 0,
  });
  // Node declares the same interface, from its own copy of undici.
  const dispatcher = agent as unknown as RequestInit["dispatcher"];
  return (input, init) => fetch(input, { ...init, dispatcher });
}
