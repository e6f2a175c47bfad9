// The one kind of error that the package throws.

import type { Diagnostic, Failure } from "./generated/results.js";

/** What stopped a call. The call has changed nothing, and the package stays usable. */
export class AwakenError extends Error {
  override readonly name = "AwakenError";
  /** What to match on: unlike the message, a code does not change between releases. */
  readonly code: string;
  /** The name of the file, or its path in a map of files. */
  readonly file: string | null;
  /** A JSON pointer to the value; empty for the whole document. */
  readonly pointer: string;
  /** The same as data, with the line and column or the offset where they are known. */
  readonly diagnostic: Diagnostic;
  /** The other errors and the warnings that were found before the call stopped. */
  readonly others: Diagnostic[];

  /** @internal */
  constructor({ error, text, others }: Failure, options?: { cause: unknown }) {
    super(text, options);
    this.code = error.code;
    this.file = error.file;
    this.pointer = error.pointer;
    this.diagnostic = error;
    this.others = others;
  }
}

/** An error that arises outside the WebAssembly modules, in the form of theirs. */
export function errorOf(code: string, cause: string, remedy: string, options?: { cause: unknown }): AwakenError {
  const message = `${cause}; ${remedy}`;
  const error: Diagnostic = { severity: "error", code, file: null, pointer: "", message, remedy };
  return new AwakenError({ error, text: message, others: [] }, options);
}

/** The arguments of a call do not fit. */
export function usage(cause: string, remedy = "correct the call"): AwakenError {
  return errorOf("usage", cause, remedy);
}
