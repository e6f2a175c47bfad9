/** A failure that is no fault of ours. The page gets it as a Refusal, and at the start the terminal does. */
export class Refused extends Error {
  /** Of HTTP. */
  readonly status: number;

  /** `message` has the cause and the remedy. */
  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}
