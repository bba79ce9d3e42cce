import { type Answer, OPERATIONS } from "./operations.js";
import { type Question, Table } from "./table.js";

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
    for (const [operation, { question, ours }] of Object.entries(OPERATIONS)) {
      yield { operation, commit: deal.second, ...judge(table, question(deal), await ours(table, deal)) };
    }
  }
}

/** Compares an answer with git's. */
export function judge(table: Table, question: Question, answer: Answer): Pick<Outcome, "verdict" | "paths"> {
  const expected = table.gitsAnswer(question);
  if ("conflicts" in answer)
    return { verdict: expected ? "needless conflict" : "both conflict", paths: answer.conflicts };
  if (expected === null && hasSameBalance(table, question, answer.tree))
    return { verdict: "merged where git conflicts", paths: [] };
  const paths = table
    .git("diff-tree", "-r", "-z", "--name-only", expected ?? question.onto, answer.tree)
    .split("\0")
    .filter(Boolean);
  return { verdict: expected && paths.length === 0 ? "right" : "silent difference", paths };
}

/** Where git has no answer, ours must still add and remove just the words that the commit does. */
function hasSameBalance(table: Table, { verb, commit, onto }: Question, tree: string): boolean {
  const [from, to] = verb === "revert" ? [commit, `${commit}^`] : [`${commit}^`, commit];
  const [wanted, made, others] = [
    table.balance(from, to),
    table.balance(onto, tree),
    table.balance(from, onto),
  ];
  return [...wanted.keys(), ...made.keys()].every((word) => {
    const excess = (made.get(word) ?? 0) - (wanted.get(word) ?? 0);
    // What both sides remove can go only once.
    return excess === 0 || (wanted.has(word) && excess > 0 && excess <= -(others.get(word) ?? 0));
  });
}
