import { type AST, RegExpParser } from '@eslint-community/regexpp';

/*
 * The browser's regular expressions backtrack, cannot be interrupted, and can take years over one
 * URL. This follows all alternatives at once, so the time is at most text length × pattern size.
 */

const MOST_STATES = 5000;

interface Subject {
  text: string;
  /** For each look-around, the places where its own expression matches. */
  places: Map<State, Uint8Array>;
}

interface State {
  /** Consumes one character. */
  takes?: (code: number) => boolean;
  /** Consumes nothing, and lets a match go on only from some places. */
  holds?: (subject: Subject, at: number) => boolean;
  next: State[];
  seenInStep?: number;
}

const MATCHED: State = { next: [] };
let step = 0;

/** Marks every place that a match reaches, wherever it began. */
function run(start: State, subject: Subject, backwards: boolean): Uint8Array {
  const { text } = subject;
  const reached = new Uint8Array(text.length + 1);
  let open: State[] = [];
  for (let count = 0; count <= text.length; count++) {
    const at = backwards ? text.length - count : count;
    const code = text.charCodeAt(backwards ? at - 1 : at);
    const thisStep = ++step;
    const following: State[] = [];
    for (let state: State | undefined = start; state; state = open.pop()) {
      if (state === MATCHED) reached[at] = 1;
      if (state.seenInStep === thisStep) continue;
      state.seenInStep = thisStep;
      if (state.takes) {
        if (count < text.length && state.takes(code)) following.push(...state.next);
      } else if (!state.holds || state.holds(subject, at)) open.push(...state.next);
    }
    open = following;
  }
  return reached;
}

class Builder {
  private size = 0;

  constructor(private readonly flags: string) {}

  alternatives(alternatives: AST.Alternative[], next: State, backwards: boolean): State {
    return {
      next: alternatives.map(({ elements }) =>
        (backwards ? elements : elements.toReversed()).reduce(
          (rest, element) => this.element(element, rest, backwards),
          next,
        ),
      ),
    };
  }

  private element(node: AST.Element, next: State, backwards: boolean): State {
    if (++this.size > MOST_STATES) throw new SyntaxError('it repeats too much');
    switch (node.type) {
      case 'Backreference':
        throw new SyntaxError('back-references are not supported');
      case 'Group':
      case 'CapturingGroup':
        return this.alternatives(node.alternatives, next, backwards);
      case 'Quantifier':
        return this.repeat(node, next, backwards);
      case 'Assertion':
        return { holds: this.assertion(node), next: [next] };
      default:
        return { takes: this.character(node), next: [next] };
    }
  }

  private repeat({ element, min, max }: AST.Quantifier, next: State, backwards: boolean): State {
    let state = next;
    if (max === Number.POSITIVE_INFINITY) {
      state = { next: [next] };
      state.next.push(this.element(element, state, backwards));
    } else {
      for (let count = min; count < max; count++) {
        state = { next: [next, this.element(element, state, backwards)] };
      }
    }
    for (let count = 0; count < min; count++) state = this.element(element, state, backwards);
    return state;
  }

  private assertion(node: AST.Assertion): State['holds'] {
    if (node.kind === 'lookahead' || node.kind === 'lookbehind') {
      const backwards = node.kind === 'lookahead';
      const inner = this.alternatives(node.alternatives, MATCHED, backwards);
      return (subject, at) => {
        const places = subject.places.get(inner) ?? run(inner, subject, backwards);
        subject.places.set(inner, places);
        return Boolean(places[at]) !== node.negate;
      };
    }
    const boundary = new RegExp(node.raw, 'y');
    return ({ text }, at) => {
      boundary.lastIndex = at;
      return boundary.test(text);
    };
  }

  private character(node: AST.Element): State['takes'] {
    const source =
      node.type === 'Character' ? `\\u${node.value.toString(16).padStart(4, '0')}` : node.raw;
    const expression = new RegExp(source, this.flags);
    const known: boolean[] = [];
    return (code) => (known[code] ??= expression.test(String.fromCharCode(code)));
  }
}

/** Like `RegExp.test`, in linear time. Throws a SyntaxError for what it cannot match that way. */
export function compileExpression(source: string, ignoreCase: boolean): (text: string) => boolean {
  const { alternatives } = new RegExpParser({ ecmaVersion: 2024 }).parsePattern(source);
  const start = new Builder(ignoreCase ? 'i' : '').alternatives(alternatives, MATCHED, false);
  return (text) => run(start, { text, places: new Map() }, false).includes(1);
}
