import type { Search } from "../files/find-files.js";
import { Patterns } from "../files/patterns.js";
import { readSource } from "../files/read.js";
import { type FoundFile, type Snapshot, takeSnapshot } from "../files/snapshot.js";
import { COPIES } from "../protect/defaults.js";
import { plainText } from "../text.js";
import type { Suppression } from "../types.js";

const SOURCES =
  "**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte,astro,css,scss,py,pyi,rb,go,rs,java,kt,scala,cs,php,swift,dart,ex,exs,c,cc,cpp,h,hpp,sh,bash}";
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

/** Watches the workspace's source files for suppressions that the repairs add. */
export class Suppressions {
  readonly #search: Search;
  #latest: Snapshot<{ found: Suppression[] }> = new Map();
  #original?: Suppression[];

  /** A file that `isFrozen` need not be read: a change to it ends the loop as tampering. */
  constructor(cwd: string, isFrozen: (path: string) => boolean) {
    this.#search = { cwd, patterns: new Patterns([SOURCES, ...COPIES], cwd), skips: isFrozen };
  }

  /** Notes the suppressions that are there before the first repair. */
  async beforeRepair(signal: AbortSignal): Promise<void> {
    this.#original ??= await this.#findAll(signal);
  }

  /** The suppressions that all repairs so far have added. */
  async afterRepair(signal: AbortSignal): Promise<Suppression[]> {
    return addedSuppressions(this.#original ?? [], await this.#findAll(signal));
  }

  async #findAll(signal: AbortSignal): Promise<Suppression[]> {
    this.#latest = await takeSnapshot(this.#search, this.#latest, readSuppressions, signal);
    // Files are read side by side, and finish in any order.
    return [...this.#latest.values()].flatMap(({ found }) => found).sort(byPlace);
  }
}

async function readSuppressions({ path, bytes, stats }: FoundFile): Promise<{ found: Suppression[] }> {
  const source = await readSource(bytes, stats);
  const lines = SUPPRESSION.test(source) ? source.split(/\r\n?|\n/) : [];
  const found = lines.flatMap((text, index) =>
    SUPPRESSION.test(text) ? { path, line: index + 1, text: plainText(text.trim().slice(0, MAX_SHOWN)) } : [],
  );
  return { found };
}

function byPlace(a: Suppression, b: Suppression): number {
  return a.path.localeCompare(b.path) || a.line - b.line;
}

/** What `after` has beyond `before`. One that only moved, or whose line was edited, is not new. */
function addedSuppressions(before: Suppression[], after: Suppression[]): Suppression[] {
  const sameness: ((suppression: Suppression) => string)[] = [
    ({ path, text }) => `${path}\0${text}`,
    ({ text }) => text,
    ({ path, text }) => `${path}\0${SUPPRESSION.exec(text)?.[0]}`,
  ];
  let [old, added] = [before, after];
  for (const keyOf of sameness) [old, added] = [without(old, added, keyOf), without(added, old, keyOf)];
  return added;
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
