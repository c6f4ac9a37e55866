/** An error that ZCode answers with its own code. Any other exception becomes -32603. */
export class RpcError extends Error {
  readonly code: number;
  readonly data: unknown;

  constructor(code: number, message: string, data?: unknown) {
    super(message);
    this.code = code;
    this.data = data;
  }
}

/** A model that cannot be selected or called. */
export class ModelError extends Error {
  override readonly name = "ModelProtocolError";
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}
