/** How long an owner that cannot be checked counts as alive after its last sign of life. */
export const STALE_MS = 30_000;

/** Whether a sign of life is recent. One far in the future means that the clock was set back, and does not count. */
export function isFresh(timeMs: number): boolean {
  return Math.abs(Date.now() - timeMs) < STALE_MS;
}
