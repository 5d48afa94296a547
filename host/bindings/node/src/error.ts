import type { Failure, Reason, Status } from "./generated/types";

/** Why a call did not pass. Nothing in it holds a secret. */
export class JevhostError extends Error {
  override readonly name = "JevhostError";
  /** Null for bad input, with which nothing ran. */
  readonly status: Status | null;
  readonly reason: Reason | null;
  /** What was decided, and why. The message ends with it. */
  declare readonly explanation: string;
  /** The page as a judge sees it. */
  declare readonly snapshot: string | null;
  /** A PNG, with secrets and private values covered. */
  declare readonly screenshot: Buffer | null;

  constructor({ message, status, reason, explanation, snapshot, screenshot }: Partial<Failure> & { message: string }) {
    super(explanation ? `${message}\n\n${explanation}` : message);
    this.status = status ?? null;
    this.reason = reason ?? null;
    // These are long, so they are left out when the error is printed.
    Object.defineProperties(this, {
      explanation: { value: explanation ?? "" },
      snapshot: { value: snapshot ?? null },
      screenshot: { value: screenshot ? Buffer.from(screenshot, "base64") : null },
    });
  }
}
