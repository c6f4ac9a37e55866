import type { TurnError } from "./vocabulary.ts";

export type ErrorKind =
  /** ZCode was not found, or did not start. */
  | "setup"
  | "crash"
  | "timeout"
  | "auth"
  /** The caller's own mistake. */
  | "invalid"
  /** ZCode would not take a value. */
  | "rejected"
  | "not_found"
  | "busy"
  /** This build lacks the method. */
  | "unsupported"
  | "unknown";

export class ZCodeError extends Error {
  readonly kind: ErrorKind;

  constructor(kind: ErrorKind, message: string) {
    super(message);
    this.kind = kind;
  }
}

/** The conversation was no longer loaded, so the call did nothing. Open it again, and repeat the call. */
export class Unloaded extends ZCodeError {}

/** A turn failed, mostly because the model's provider refused it. */
export class TurnFailed extends Error {
  readonly detail: TurnError;

  constructor(detail: TurnError) {
    super(detail.message);
    this.detail = detail;
  }
}

export function hasKind(error: unknown, kind: ErrorKind): error is ZCodeError {
  return error instanceof ZCodeError && error.kind === kind;
}
