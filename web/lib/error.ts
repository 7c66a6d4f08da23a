/** The library's kinds of error, and `Internal` for a fault that has stopped the engine. */
export type ErrorKind =
  | "InvalidArgument"
  | "InvalidUtf8"
  | "OutOfRange"
  | "NotFound"
  | "Io"
  | "Truncated"
  | "Corrupt"
  | "NewerVersion"
  | "Parse"
  | "LimitExceeded"
  | "Unsupported"
  | "OutOfMemory"
  | "Internal";

/** What the package throws. The message names the cause, and never quotes typed text. */
export class YinziError extends Error {
  override readonly name = "YinziError";

  constructor(
    readonly kind: ErrorKind,
    message: string,
    options?: { cause?: unknown },
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
