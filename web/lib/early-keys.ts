import { characterOf, isModifier } from "./keys.js";
import { EMPTY_VIEW, type View } from "./view.js";

/** Holds what is typed while the model loads, so that a visitor need not wait for it. */
export class EarlyKeys {
  #keys: string[] = [];

  press(key: string): View {
    const isHolding = this.#keys.length > 0;
    const character = characterOf(key);
    if (character !== undefined && (isHolding || character !== " ")) this.#keys.push(key);
    else if (!isHolding || isModifier(key)) return this.#view(false);
    else if (key.endsWith("BackSpace")) this.#keys.pop();
    else if (key.endsWith("Escape")) this.#keys = [];
    else return { ...this.commitAsTyped(), handled: key.endsWith("Return") };
    return this.#view(true);
  }

  commitAsTyped(): View {
    const commit = this.#view(true).preedit;
    this.#keys = [];
    return { ...this.#view(true), commit };
  }

  /** The keys, to be pressed again in a session. */
  take(): string[] {
    return this.#keys.splice(0);
  }

  #view(handled: boolean): View {
    const preedit = this.#keys.map(characterOf).join("");
    return { ...EMPTY_VIEW, handled, preedit, cursor: preedit.length };
  }
}
