const LOOKS = 40;
const EMPTY_MS = 500;

/**
 * A look is blurred if a process ended during it, and may have left a child that the look missed. Strangers blur a
 * look too, so on a busy machine a sharp one may never come. This decides when blurred ones are enough.
 */
export class Patience {
  #looksLeft = LOOKS;
  #emptySince: number | undefined;
  #isFirstLook = true;

  /** Notes a look: whether it showed no live member, and whether it showed members that were new to us. */
  note({ seemsEmpty, hasGrown }: { seemsEmpty: boolean; hasGrown: boolean }): void {
    // A tree that is still forking is the likely cause of a blur.
    if (hasGrown && !this.#isFirstLook) this.#looksLeft += LOOKS;
    if (seemsEmpty) this.#looksLeft--;
    this.#emptySince = seemsEmpty && !hasGrown ? (this.#emptySince ?? performance.now()) : undefined;
    this.#isFirstLook = false;
  }

  /** Whether enough looks have shown nothing of the tree or, where looks are slow, none has for long enough. */
  get isOver(): boolean {
    const emptyMs = this.#emptySince === undefined ? 0 : performance.now() - this.#emptySince;
    return this.#looksLeft < 0 || emptyMs >= EMPTY_MS;
  }
}
