import { afterEach, expect, test, vi } from "vitest";
import { remoteKey } from "../src/git/remote.js";
import { queueExecutor, startWorker, withoutPassword } from "../src/index.js";
import { decisive, type Order, type Report } from "../src/job.js";
import { toAddress } from "../src/redis/address.js";
import { checkOrder } from "../src/worker/admit.js";

afterEach(() => vi.unstubAllEnvs());

const VALID = { connection: "redis://queue.invalid", remote: "origin" };

test.each([
  ["redis://queue.invalid", { host: "queue.invalid", port: 6379, tls: undefined }],
  [
    "rediss://me:p%40ss@queue.invalid:1/2",
    { username: "me", password: "p@ss", db: 2, tls: { servername: "queue.invalid" } },
  ],
  ["redis://:100%@[::1]:1", { host: "::1", password: "100%" }],
  [
    { host: "queue.invalid", port: 1, password: "given" },
    { port: 1, password: "given" },
  ],
])("the connection %j", (connection, redis) => {
  expect(toAddress({ connection }).redis).toMatchObject(redis);
});

test("the password can come from a variable, which no child then inherits", () => {
  vi.stubEnv("HANDRAIL_QUEUE_PASSWORD", "s3cret");

  expect([1, 2].map(() => toAddress(VALID).redis.password)).toEqual(["s3cret", "s3cret"]);
  expect(process.env.HANDRAIL_QUEUE_PASSWORD).toBeUndefined();
  expect(toAddress({ connection: "redis://:own@queue.invalid" }).redis.password).toBe("own");
});

test.each([
  [{ connection: undefined }, "must be a URL"],
  [{ connection: "s3cret@queue.invalid:6379" }, "must be a URL"],
  [{ connection: "http://:s3cret@queue.invalid" }, "must be a URL"],
  [{ connection: "redis://:12/s3cret@queue.invalid" }, "Percent-encode"],
  [{ connection: "redis://me:1#s3cret@queue.invalid" }, "Percent-encode"],
  [{ connection: { password: "s3cret" } }, "must be a URL"],
  [{ remote: " " }, "remote must be"],
  [{ remote: "--mirror" }, "remote must be"],
  [{ name: "a:b" }, "name must be"],
  [{ retries: -1 }, "retries must be"],
  [{ sendUncommitted: "no" }, "sendUncommitted must be"],
  [{ sendEnv: ["KEY=s3cret"] }, "name alone"],
])("queueExecutor refuses %j, and quotes no secret", (options, message) => {
  const make = () => queueExecutor({ ...VALID, ...options } as never);

  expect(make).toThrow(message);
  expect(make).not.toThrow("s3cret");
});

test.each([{ execute: undefined }, { concurrency: 0 }, { remotes: "origin" }, { lockMs: 0 }])(
  "startWorker refuses %j before it connects",
  async (options) => {
    const starting = startWorker({ ...VALID, execute: () => {}, ...options } as never);

    await expect(starting).rejects.toThrow(`${Object.keys(options)} must be`);
  },
);

test.each([
  ["redis://:a@b@host:1", "redis://host:1"],
  ["--queue=rediss://me:a/b@host", "--queue=rediss://me@host"],
  [
    "fatal: unable to access 'https://token@host/a@b.git/'",
    "fatal: unable to access 'https://host/a@b.git/'",
  ],
  ["ssh://git:word@host:22/x", "ssh://git@host:22/x"],
  ["git@host:x.git", "git@host:x.git"],
])("without its password, %s is %s", (text, expected) => {
  expect(withoutPassword(text)).toBe(expected);
});

test("spellings of one remote", () => {
  expect(remoteKey("https://me:token@host/project.git/")).toBe(remoteKey("https://host/project"));
  expect(remoteKey("file:///srv/project.git")).toBe(remoteKey("/srv/project.git"));
  expect(remoteKey("https://host/project-2")).not.toBe(remoteKey("https://host/project"));
});

test.each([
  [{ version: 2 }, "Upgrade"],
  [{ start: "main" }, "malformed"],
  [{ prefix: "../" }, "malformed"],
  [{ files: [{ path: "/outside" }] }, "malformed"],
])("a worker refuses a job with %j", (fields, message) => {
  const order = {
    version: 1,
    remote: "/srv/x",
    start: "a".repeat(40),
    prefix: "",
    files: [],
  } as unknown as Order;

  checkOrder("run", order);
  expect(() => checkOrder("run", { ...order, ...fields } as Order)).toThrow(message);
});

test("an attempt that got to its end counts, and otherwise the latest", () => {
  const [first, ended, last] = ["interrupted", "failed", "interrupted"].map(
    (status, attempt) => ({ status, attempt }) as Report,
  );

  expect(decisive([first, ended, last])).toBe(ended);
  expect(decisive([first, last])).toBe(last);
});
