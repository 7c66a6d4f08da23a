import type { Bridge } from "./bridge.js";
import { optionPairs, type Options } from "./options.js";
import type { View } from "./view.js";

export type Direction = "next" | "previous";

/** A private field converts, but learns and keeps nothing. A password field gets every key. */
export type FieldKind = "normal" | "private" | "password";

/** One conversion of the whole input. */
export interface Contender {
  text: string;
  words: string[];
  probability: number;
  /** In log10 units. */
  score: number;
  /** Each dense feature's share of the score, by name, and that of all `sparse` ones together. */
  features: Record<string, number>;
}

/** Why the first candidate won. */
export interface Explanation {
  best: Contender;
  rival: Contender | null;
}

let lastId = 0;

function free({ bridge, id }: { bridge: Bridge; id: number }): void {
  try {
    bridge.call({ freeSession: id });
  } catch {
    // An engine that has stopped has nothing left to free.
  }
}

const abandoned = new FinalizationRegistry(free);

/** A whole input method for one field, with no user interface. Each call returns the new view. */
export class Session {
  readonly #bridge: Bridge;
  readonly #id = ++lastId;

  /** @internal */
  constructor(bridge: Bridge) {
    this.#bridge = bridge;
    bridge.call({ newSession: this.#id });
    abandoned.register(this, { bridge, id: this.#id });
  }

  /** A key goes down: a character or an X11 name, such as `n`, `space` or `Control+Left`. */
  press(key: string): View {
    return this.#act({ press: key });
  }

  /** A key goes up. Only a tap of a modifier, such as `Shift_L`, needs this. */
  release(key: string): View {
    return this.#act({ release: key });
  }

  /** Picks a candidate by its index on the page. */
  select(index: number): View {
    return this.#act({ select: index });
  }

  /** Fixes the keypad's next digits as the view's syllable at `index`. */
  selectSyllable(index: number): View {
    return this.#act({ selectSyllable: index });
  }

  /** Takes back the syllable that was fixed last. */
  unselectSyllable(): View {
    return this.#act("unselectSyllable");
  }

  turnPage(direction: Direction): View {
    return this.#act({ turnPage: direction });
  }

  moveHighlight(direction: Direction): View {
    return this.#act({ moveHighlight: direction });
  }

  /** Puts the cursor at an offset in the preedit. A click in selected text opens it again. */
  clickPreedit(offset: number): View {
    return this.#act({ clickPreedit: offset });
  }

  /** Gives the field's text before the caret. It is ignored while there is input. */
  setContext(text: string): View {
    return this.#act({ setContext: text });
  }

  setField(kind: FieldKind): View {
    return this.#act({ setField: kind });
  }

  /** Sets the options in order, and throws at the first bad one. */
  setOptions(options: Options): View {
    return this.#act({ setOptions: optionPairs(options) });
  }

  /** Commits the highlighted candidate and the best conversion of the rest. */
  commit(): View {
    return this.#act("commit");
  }

  /** Commits the input as typed, and forgets the text before it. */
  focusOut(): View {
    return this.#act("focusOut");
  }

  /** Drops the input, and forgets the text before it. */
  reset(): View {
    return this.#act("reset");
  }

  option(name: keyof Options): string {
    return this.#bridge.call({ option: [this.#id, name] }) as string;
  }

  /** Null unless the first candidate is a conversion of the whole input. It searches again. */
  explain(): Explanation | null {
    return this.#bridge.call({ explain: this.#id }) as Explanation | null;
  }

  /** Frees the session's memory now, rather than when it is collected. */
  free(): void {
    free({ bridge: this.#bridge, id: this.#id });
  }

  #act(action: unknown): View {
    return this.#bridge.call({ act: [this.#id, action] }) as View;
  }
}
