import { isAlive } from "@handrail/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { runProcess } from "../src/index.js";
import { CappedBytes } from "../src/output/capped-bytes.js";
import { joinEnds } from "../src/output/join-ends.js";

test("both streams and the exit code come back", async () => {
  expect(await runProcess("sh", ["-c", "echo out; echo err >&2; exit 7"])).toEqual({
    status: "exited",
    exitCode: 7,
    signal: null,
    stdout: "out\n",
    stderr: "err\n",
    truncated: false,
    endedLeftovers: 0,
    cleanup: "verified",
  });
});

test("a flood is drained, and its head and tail are kept within 1 MiB", async () => {
  const passed: string[] = [];
  let bytes = 0;
  const result = await runProcess("sh", ["-c", "echo first; yes | head -c 30000000; echo last"], {
    onOutput: (text) => {
      bytes += text.length;
    },
    onTruncated: (stream) => passed.push(stream),
  });

  expect(result).toMatchObject({ exitCode: 0, truncated: true });
  expect(result.stdout).toMatch(/^first\n[y\n]+\[\.\.\. \d+ bytes left out \.\.\.\][y\n]+last\n$/);
  expect(result.stdout.length).toBeLessThanOrEqual(2 ** 20);
  expect([bytes, passed]).toEqual([30_000_011, ["stdout"]]);
});

test("no cap and no chunking splits a character or exceeds the cap", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "é", "€", "😀"), maxLength: 200, size: "max" });
  const property = fc.property(text, fc.nat(300), fc.integer({ min: 1, max: 90 }), (whole, cap, step) => {
    const bytes = Buffer.from(whole);
    const kept = new CappedBytes(cap);
    for (let at = 0; at < bytes.length; at += step) kept.add(bytes.subarray(at, at + step));
    const { head, tail } = kept.read();
    if (!kept.truncated) return void expect(head).toEqual(bytes);

    expect(head).toEqual(bytes.subarray(0, Math.ceil(cap / 2)));
    expect(tail).toEqual(bytes.subarray(bytes.length - Math.floor(cap / 2)));
    const joined = joinEnds(head, tail, kept.total);
    expect(joined).not.toContain("\uFFFD");
    expect(Buffer.byteLength(joined)).toBeLessThanOrEqual(cap);
    expect(Buffer.byteLength(joined)).toBeGreaterThanOrEqual(cap - 8);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a character that arrives in two writes reaches onOutput whole", async () => {
  const chunks: string[] = [];
  await runProcess("sh", ["-c", "printf '\\342\\202'; sleep 0.1; printf '\\254'"], {
    onOutput: (text) => chunks.push(text),
  });
  expect(chunks).toEqual(["€"]);
});

test.each(["end", "finish"] as const)(
  "bytes go in and out unchanged (onParentDeath: %s)",
  async (onParentDeath) => {
    const input = Buffer.alloc(700_000, Buffer.from([0, 255, 13, 10, 128]));
    const { stdout, cleanup } = await runProcess("cat", [], { input, encoding: "buffer", onParentDeath });
    expect([stdout.equals(input), cleanup]).toEqual([true, "verified"]);
  },
);

test("stdin is closed unless given", async () => {
  expect(await runProcess("cat")).toMatchObject({ status: "exited", exitCode: 0, stdout: "" });
});

test("a child may close stdin early", async () => {
  const result = await runProcess("sh", ["-c", "exec <&-; echo fine"], { input: "x".repeat(5_000_000) });
  expect(result).toMatchObject({ exitCode: 0, stdout: "fine\n" });
});

test("a callback that throws ends the tree and rejects the call", async () => {
  let pid = 0;
  const onOutput = (text: string): never => {
    pid = Number(text);
    throw new Error("the screen is gone");
  };
  await expect(runProcess("sh", ["-c", "sleep 60 & echo $!; wait"], { onOutput })).rejects.toThrow(
    "the screen is gone",
  );
  expect([pid > 0, isAlive(pid)]).toEqual([true, false]);
});

test("a child that prints its own tag on stderr has still run", async () => {
  const result = await runProcess("sh", ["-c", 'echo "$HANDRAIL_TREE" >&2']);
  expect(result).toMatchObject({ status: "exited", stderr: expect.stringContaining("handrail-") });
});
