import { Failure } from '../failure';

export class BrowserClosed extends Failure {
  constructor() {
    super(
      'The browser closed. What was captured is kept: see "dragline runs" and "dragline resume", with the same --profile and --browser.',
    );
  }
}
