// Counters that the host keeps for this policy, across calls and workers. Only `review` may use one.

import * as budgets from "jevhost:policy/budgets@0.1.0";

export interface Budget {
  /** What has been added so far. Another worker may add more before this intent is sent. */
  used(): number;
  /** Says what this intent adds if it is sent. The host denies it if the total would then pass `max`. */
  add(amount: number, max: number): void;
}

/** The budget of this name: `budget("refunds").add(amount, 1000)`. */
export function budget(name: string): Budget {
  return { used: () => budgets.used(name), add: (amount, max) => budgets.add(name, amount, max) };
}
