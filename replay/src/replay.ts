import { type Answer, OPERATIONS } from "./operations.js";
import { Table } from "./table.js";

/** How Handrail's answer compares with git's. The last two are faults. */
export const VERDICTS = [
  "right",
  "both conflict",
  "merged where git conflicts",
  "needless conflict",
  "silent difference",
] as const;

/** One operation on one pair of commits. */
export interface Outcome {
  operation: string;
  /** The second commit of the pair. */
  commit: string;
  verdict: (typeof VERDICTS)[number];
  /** Where the conflict or the difference is. */
  paths: string[];
}

/** Plays each operation on the last `count` pairs of a repository's commits. */
export async function* replay(source: string, count: number): AsyncGenerator<Outcome> {
  const table = new Table(source);
  for (const deal of table.deals(count)) {
    for (const [operation, { git, ours }] of Object.entries(OPERATIONS)) {
      const expected = git(table, deal);
      yield { operation, commit: deal.second, ...judge(table, expected, await ours(table, deal)) };
    }
  }
}

/** Compares an answer with the tree that git made, which is null for a conflict. */
export function judge(
  table: Table,
  expected: string | null,
  answer: Answer,
): Pick<Outcome, "verdict" | "paths"> {
  if ("conflicts" in answer)
    return { verdict: expected ? "needless conflict" : "both conflict", paths: answer.conflicts };
  if (expected === null) return { verdict: "merged where git conflicts", paths: [] };
  const paths = table
    .git("diff-tree", "-r", "-z", "--name-only", expected, answer.tree)
    .split("\0")
    .filter(Boolean);
  return { verdict: paths.length === 0 ? "right" : "silent difference", paths };
}
