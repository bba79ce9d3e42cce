import { isIP } from "node:net";
import { unescape as decode } from "node:querystring";
import type { ConnectionOptions as TlsOptions } from "node:tls";
import { demand } from "@handrail/basics";
import { PASSWORD_VARIABLE, takePassword } from "../secrets.js";

/** A Redis server: a `redis://` or `rediss://` URL, or its parts, which win over those in `url`. */
export type Connection =
  | string
  | {
      url?: string;
      host?: string;
      port?: number;
      db?: number;
      username?: string;
      password?: string;
      tls?: TlsOptions;
    };

/** Which queue it is. Both sides must agree. */
export interface QueueOptions {
  /** Without a password of its own, it takes the one in `HANDRAIL_QUEUE_PASSWORD`, which then leaves `process.env`. */
  connection: Connection;
  /** Tells several pools of workers on one Redis apart. Default: `handrail`. */
  name?: string;
}

/** A checked queue. */
export interface Address {
  redis: Omit<Exclude<Connection, string>, "url">;
  name: string;
  /** Names it in a message. */
  label: string;
}

const DEFAULT_PORT = 6379;

/** Checks the options. No error quotes the connection, since a password may be anywhere in a malformed one. */
export function toAddress({ connection, name = "handrail" }: QueueOptions): Address {
  demand(
    typeof name === "string" && /^[\w.-]+$/.test(name),
    "name",
    "made of letters, digits, _, . and -",
    name,
  );
  if (!connection || !["string", "object"].includes(typeof connection)) throw malformed();
  const { url, ...given } = typeof connection === "string" ? { url: connection } : connection;
  const defined = Object.entries(given).filter(([, value]) => value !== undefined);
  const redis: Address["redis"] = {
    ...(url === undefined ? {} : parseUrl(url)),
    ...Object.fromEntries(defined),
  };
  const inherited = takePassword();
  const { host, port = DEFAULT_PORT, db, tls } = redis;
  if (typeof host !== "string" || host === "") throw malformed();
  return {
    redis: {
      ...redis,
      port,
      password: redis.password || inherited,
      // Node sends no server name by itself, and hosted servers are found by it.
      tls: tls && { servername: isIP(host) ? undefined : host, ...tls },
    },
    name,
    label: `${tls ? "rediss" : "redis"}://${isIP(host) === 6 ? `[${host}]` : host}:${port}${db ? `/${db}` : ""}`,
  };
}

function parseUrl(text: string): Address["redis"] {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const isRedis = url && /^rediss?:$/.test(url.protocol) && /^(\/\d*)?$/.test(url.pathname);
  if (!isRedis || url.search || url.hash) throw malformed();
  return {
    host: url.hostname.replace(/^\[|\]$/g, ""),
    port: url.port ? Number(url.port) : undefined,
    db: Number(url.pathname.slice(1)),
    username: decode(url.username) || undefined,
    password: decode(url.password) || undefined,
    tls: url.protocol === "rediss:" ? {} : undefined,
  };
}

function malformed(): TypeError {
  return new TypeError(
    "The queue must be a URL such as redis://HOST:6379 or rediss://USER:PASSWORD@HOST:6380/0. " +
      `Percent-encode a password that has / ? or # in it, or put it in ${PASSWORD_VARIABLE}.`,
  );
}
