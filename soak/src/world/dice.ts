import { unsafeUniformIntDistribution, xoroshiro128plus } from "pure-rand";

/** Seeded choices. */
export class Dice {
  readonly #generator: ReturnType<typeof xoroshiro128plus>;

  constructor(seed: number) {
    this.#generator = xoroshiro128plus(seed);
    // Neighbouring seeds start out alike.
    this.#generator.unsafeJump?.();
  }

  /** A whole number from 0 to `limit - 1`. */
  below(limit: number): number {
    return unsafeUniformIntDistribution(0, limit - 1, this.#generator);
  }

  /** One of the choices. Only an empty list gives undefined. */
  pick<T>(choices: readonly [T, ...T[]] | readonly [...T[], T]): T;
  pick<T>(choices: readonly T[]): T | undefined;
  pick<T>(choices: readonly T[]): T | undefined {
    return choices[this.below(Math.max(1, choices.length))];
  }
}
