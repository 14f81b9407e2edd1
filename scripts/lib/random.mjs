// Seeded choices, so that a generated input can be made again.

export class Random {
  #state;

  /** @param {number} seed */
  constructor(seed) {
    this.#state = BigInt(seed);
  }

  /**
   * A whole number from 0 up to `limit`, from the high bits of a 64-bit linear congruential generator.
   * @param {number} limit
   */
  below(limit) {
    this.#state = BigInt.asUintN(64, this.#state * 6364136223846793005n + 1442695040888963407n);
    return Number(this.#state >> 32n) % limit;
  }

  /** @param {number} times */
  oneIn(times) {
    return this.below(times) === 0;
  }

  /**
   * @template T
   * @param {readonly T[]} choices
   */
  pick(choices) {
    return choices[this.below(choices.length)];
  }

  /**
   * Up to `count` different items of `choices`, in random order.
   * @template T
   * @param {readonly T[]} choices
   * @param {number} count
   */
  sample(choices, count) {
    const rest = [...choices];
    return Array.from({ length: Math.min(count, rest.length) }, () => rest.splice(this.below(rest.length), 1)[0]);
  }
}
