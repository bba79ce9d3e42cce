/** A setting is missing or wrong. The message is one line that says how to put it right. */
export class SetupError extends Error {
  override readonly name = "SetupError";
  readonly code = "SETUP";
}

/** Whether `error` is a {@link SetupError}. */
export function isSetupError(error: unknown): error is SetupError {
  return error instanceof SetupError;
}
