import { randomUUID } from "node:crypto";

/**
 * It cannot be guessed, so no data that a test passes on is taken for a secret.
 * @internal
 */
export const SECRET_KEY = randomUUID();

/** Stands for a secret's value among the arguments of a step. */
export class Secret {
  constructor(readonly secretName: string) {}

  toJSON(): Record<string, string> {
    return { [SECRET_KEY]: this.secretName };
  }

  toString(): never {
    throw new TypeError(`the secret "${this.secretName}" cannot be part of a text: pass it by itself, or use steps()`);
  }
}
