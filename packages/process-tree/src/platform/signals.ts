/** Sends TERM and then CONT, without which a stopped process never sees it, or else KILL. */
export async function endBySignal(target: number, force: boolean): Promise<void> {
  // To kill(2), 0 is our own group and -1 is every process.
  if (!(Math.abs(target) > 1)) return;
  try {
    for (const signal of force ? ["SIGKILL"] : ["SIGTERM", "SIGCONT"]) process.kill(target, signal);
  } catch {
    // It is gone, or it belongs to another user. The next look tells which.
  }
}
