import { readFile } from "node:fs/promises";
import { checkCommand } from "@handrail/checkout-guard";
import { gitShim } from "@handrail/testkit";
import { buildFixture, fill } from "../../../packages/checkout-guard/test/cases/fixture.mjs";
import { median, medians, type Row, type Suite, scaled, sizeOf, time } from "../measure.js";

const CASES = new URL("../../../packages/checkout-guard/test/cases/everyday.jsonl", import.meta.url);
const ROUNDS = 7;
const MAX_COMMAND_BYTES = 2 ** 20;

type Fixture = ReturnType<typeof buildFixture>;

interface Case {
  kind: string;
  cwd: string;
  command: string;
  mutates: boolean;
}

async function* overCases(fixture: Fixture): AsyncIterable<Row> {
  const lines = (await readFile(CASES, "utf8")).trim().split("\n");
  const cases = lines.map((line): Case => JSON.parse(fill(line, fixture)));
  const size = sizeOf(cases.length, "commands");
  const check = async ({ command, cwd }: Case, env = fixture.env): Promise<boolean> =>
    (await checkCommand(command, { cwd, env, protectedRoots: fixture.protectedRoots })).blocked;

  let wrong = 0;
  for (const each of cases) if ((await check(each)) !== each.mutates) wrong++;
  yield { name: "misses and false alarms", size, unit: "count", ours: wrong, target: { atMost: 0 } };

  const { ours } = await medians(ROUNDS, {
    async ours() {
      const samples: number[] = [];
      for (const each of cases) samples.push(await time(() => check(each)));
      return median(samples);
    },
  });
  yield { name: "median check, warm", size, unit: "ms", ours, target: { atMost: 0.15 } };

  const shim = gitShim();
  const plain = cases.filter(({ kind }) => kind !== "alias");
  for (const each of plain) await check(each, { ...fixture.env, PATH: shim.PATH });
  yield {
    name: "child processes without an alias",
    size: sizeOf(plain.length, "commands"),
    unit: "count",
    ours: shim.calls().length,
    target: { atMost: 0 },
  };
}

async function growth({ paths, protectedRoots, env }: Fixture, scale: number): Promise<Row> {
  const line = (n: number): string => `v${n}=$(pwd); git -C "$v${n}" status && echo ok || echo failed\n`;
  const most = Math.floor(MAX_COMMAND_BYTES / line(99_999).length / 10);
  const lines = Math.min(scaled(400, scale), most);
  const timeFor = (count: number): Promise<number> => {
    const command = Array.from({ length: count }, (_, n) => line(n)).join("");
    return time(() => checkCommand(command, { cwd: paths.REPO, protectedRoots, env }));
  };
  const { long, short } = await medians(ROUNDS, {
    long: () => timeFor(lines * 10),
    short: () => timeFor(lines),
  });
  return {
    name: "long command",
    size: sizeOf(lines * 10, "lines"),
    unit: "ms",
    ours: long,
    baseline: { name: "ten times a tenth of it", value: short * 10 },
    target: { ratio: 1.5 },
  };
}

export const suite: Suite = async function* (scale) {
  const fixture = buildFixture();
  try {
    yield* overCases(fixture);
    yield await growth(fixture, scale);
  } finally {
    fixture.remove();
  }
};
