import type { GitCommitGuard } from "@handrail/commit-guard";

/** The patch of an agent's latest turn. It is empty if that turn changed nothing. */
export async function diffOfLastTurn(guard: GitCommitGuard): Promise<string> {
  const [turn, changed] = await Promise.all([guard.currentTurn(), guard.history()]);
  return turn !== undefined && changed.some((each) => each.turn === turn)
    ? (await guard.show(turn)).patch
    : "";
}
