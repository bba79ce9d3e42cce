import { readFile, stat } from "node:fs/promises";
import { decodeText } from "@handrail/basics/text";
import { COPIES } from "../protect/defaults.js";
import { findFiles, ifOutOfReach } from "../protect/find-files.js";
import { Patterns } from "../protect/patterns.js";
import { plainText } from "../text.js";
import type { Suppression } from "../types.js";

const SOURCES =
  "**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte,astro,css,scss,py,pyi,rb,go,rs,java,kt,scala,cs,php,swift,dart,ex,exs,c,cc,cpp,h,hpp,sh,bash}";
const MAX_SOURCE_BYTES = 2 ** 20;
const MAX_SHOWN = 200;

/** Ways to silence a checker or skip a test from inside a source file. */
const SUPPRESSION = new RegExp(
  [
    /@ts-(?:ignore|nocheck|expect-error)|\$FlowFixMe|(?:es|ts|ox|style)lint[-:]disable|(?:biome|prettier|deno-lint)-ignore|\b(?:istanbul|[cv]8) ignore/,
    /\b(?:it|test|describe|suite|context|t|this)(?:\.\w+)?\.(?:skip|skipIf|only|todo|fixme|fails|failing)\b|\bx(?:it|describe|test)\b[( ]|^\s*f(?:it|describe)\(["'`]|\{\s*(?:skip|todo|only):\s*true\b/,
    /#\s*(?:(?:ruff|flake8):\s*)?noqa|#\s*(?:type|pyright|ty):\s*ignore|#\s*mypy:\s*(?:ignore|disable)|#\s*(?:nosec|fmt:\s*(?:off|skip)|pragma:\s*no cover)|pylint:\s*(?:disable|skip)/,
    /pytest\.(?:mark\.)?(?:skip|xfail|importorskip|exit)|from pytest import .*\b(?:skip|xfail)|@(?:unittest\.)?(?:skip|expectedFailure)|\.skipTest\(|raise (?:unittest\.)?SkipTest|@(?:typing\.)?no_type_check|#\s*pyre-(?:ignore|fixme)/,
    /#!?\[(?:allow\(|expect\(|ignore\b)|\/\/\s*(?:nolint|lint:ignore|go:build ignore)|\b[tb]\.Skip(?:f|Now)?\(/,
    /@(?:Suppress(?:Warnings|Lint)?|Disabled|Ignore)\b|#pragma (?:warning disable|\w+ diagnostic ignored)|\[(?:Ignore|SuppressMessage)\b|\(Skip\s*=|NOLINT|NOSONAR|GTEST_SKIP/,
    /(?:rubocop|swiftlint|credo):(?:disable|todo)|@(?:phpstan-ignore|psalm-suppress)|phpcs:(?:ignore|disable)|markTestSkipped|XCTSkip|\/\/\s*ignore(?:_for_file)?:|shellcheck disable/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "m",
);

/** Every suppression in the workspace's source files. */
export async function findSuppressions(cwd: string, signal: AbortSignal): Promise<Suppression[]> {
  const patterns = new Patterns([SOURCES, ...COPIES], cwd);
  const found: Suppression[] = [];
  for await (const { path, bytes } of findFiles({ cwd, patterns, isOurs: () => false }, signal)) {
    signal.throwIfAborted();
    const stats = patterns.select(path) === "whole" ? await stat(bytes).catch(ifOutOfReach) : undefined;
    if (!stats?.isFile() || stats.size > MAX_SOURCE_BYTES) continue;
    const source = decodeText((await readFile(bytes).catch(ifOutOfReach)) ?? Buffer.alloc(0));
    if (!SUPPRESSION.test(source)) continue;
    for (const [index, text] of source.split("\n").entries()) {
      if (SUPPRESSION.test(text))
        found.push({ path, line: index + 1, text: plainText(text.trim().slice(0, MAX_SHOWN)) });
    }
  }
  return found;
}

/** What `after` has beyond `before`. One that only moved, or whose line was edited, is not new. */
export function addedSuppressions(before: Suppression[], after: Suppression[]): Suppression[] {
  const sameness: ((suppression: Suppression) => string)[] = [
    ({ path, text }) => `${path}\0${text}`,
    ({ text }) => text,
    ({ path, text }) => `${path}\0${SUPPRESSION.exec(text)?.[0]}`,
  ];
  let [old, added] = [before, after];
  for (const keyOf of sameness) [old, added] = [without(old, added, keyOf), without(added, old, keyOf)];
  return added.toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
}

/** `items`, less one for each of `others` that has the same key. */
function without<T>(items: T[], others: T[], keyOf: (item: T) => string): T[] {
  const counts = new Map<string, number>();
  for (const key of others.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const left = counts.get(keyOf(item)) ?? 0;
    counts.set(keyOf(item), left - 1);
    return left <= 0;
  });
}
