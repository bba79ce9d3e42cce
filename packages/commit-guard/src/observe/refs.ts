import { join } from "node:path";
import { findBlobs } from "@handrail/git-runner";
import { askGit, type Checkout } from "../checkout/checkout.js";
import { inspect } from "../checkout/files.js";

/** More commits than one step makes. */
const MAX_COMMITS = 200;
const RECENT_COMMITS = 20;
const LOG = ["log", "--no-show-signature", "--no-color", `-${MAX_COMMITS}`];

/** Whether refs are kept in a reftable, where no file tells anything about one of them. */
export async function usesReftable({ commonDir }: Checkout): Promise<boolean> {
  return (await inspect(join(commonDir, "reftable"))) !== undefined;
}

/** The commits by which HEAD went from one place to another, if `git commit` alone took it there since `clock`. */
export async function readOwnCommits(
  checkout: Checkout,
  { from, to, branch }: { from: string | null; to: string; branch: string | null },
  clock: number,
): Promise<string[] | undefined> {
  const reflog = await askGit(checkout, [...LOG, "-g", "--format=%H %gs", "HEAD", "--"], {
    allowExitCodes: [128],
  });
  const moves = reflog.split("\n").map((line) => ({ sha: line.split(" ")[0] ?? "", line }));
  const reach = from === null ? moves.length : moves.findIndex(({ sha }) => sha === from);
  if (moves[0]?.sha !== to || reach < 0) return guessOwnCommits(checkout, { from, to, branch }, clock);
  const made = moves.slice(0, reach).filter(({ sha }, index) => sha !== moves[index + 1]?.sha);
  const isPlain = made.every(({ line }) => /^\w+ commit( \((initial|amend)\))?:/.test(line));
  return isPlain ? made.map(({ sha }) => sha) : undefined;
}

/** Without a reflog: they are new, they follow in a row, and no other branch has them. */
async function guessOwnCommits(
  checkout: Checkout,
  { from, to, branch }: { from: string | null; to: string; branch: string | null },
  clock: number,
): Promise<string[] | undefined> {
  const others = [
    "--not",
    ...(from ? [from] : []),
    ...(branch ? [`--exclude=${branch}`] : []),
    "--branches",
    "--remotes",
  ];
  const output = await askGit(checkout, [...LOG, "--format=%H %at %P", to, ...others, "--"], {
    allowExitCodes: [128],
  });
  const commits = output.split("\n").map((line) => line.trim().split(" "));
  const areNew = commits.every(
    ([, time, ...parents]) => Number(time) >= Math.floor(clock / 1000) && parents.length <= 1,
  );
  return areNew && (commits.at(-1)?.[2] ?? null) === from ? commits.map(([sha = ""]) => sha) : undefined;
}

/** The latest of HEAD's last few commits that holds a path. */
export async function findLastHolder(
  checkout: Checkout,
  path: string | undefined,
): Promise<string | undefined> {
  if (path === undefined) return undefined;
  const commits = (
    await askGit(checkout, ["rev-list", `-${RECENT_COMMITS}`, "HEAD", "--"], { allowExitCodes: [128] })
  ).split("\n");
  const blobs = await findBlobs(
    checkout.git,
    commits.filter(Boolean).map((commit) => `${commit}:${path}`),
  );
  return commits.find((commit) => blobs.has(`${commit}:${path}`));
}
