/** A mistake in what the user gave. Its message is one line, written to be shown to them. */
export class InputError extends Error {
  override name = 'InputError';
}
