// The on-screen keypad, which types into whichever field has the focus.

import type { Field, InputMethod, Layout } from "../lib/index.js";
import { boardFor, type Cap, type KeypadState } from "./boards.js";
import { leaveFocusAlone, make, part } from "./dom.js";

const FLASH_MS = 160;
const REPEAT_AFTER_MS = 450;
const REPEAT_EVERY_MS = 70;

export class Keypad {
  readonly #inputMethods: ReadonlyMap<Field, InputMethod>;
  readonly #toggleLanguage: () => void;
  #state: KeypadState = { layout: "full", isEnglish: false, isShifted: false, showsSymbols: false };
  #isEnabled = false;
  #repeat: ReturnType<typeof setTimeout> | undefined;

  constructor(inputMethods: ReadonlyMap<Field, InputMethod>, toggleLanguage: () => void) {
    this.#inputMethods = inputMethods;
    this.#toggleLanguage = toggleLanguage;
    leaveFocusAlone(part("keypad"));
    part("keypad").addEventListener("contextmenu", (event) => event.preventDefault());
    part("hide-keypad").addEventListener("click", () => {
      this.#focused()?.commit();
      for (const field of inputMethods.keys()) field.blur();
    });
    for (const type of ["focusin", "focusout"]) addEventListener(type, () => this.#showOrHide());
    for (const type of ["pointerup", "pointercancel", "blur"]) {
      addEventListener(type, () => clearTimeout(this.#repeat));
    }
  }

  configure(isEnabled: boolean, layout: Layout): void {
    this.#isEnabled = isEnabled;
    for (const [field, inputMethod] of this.#inputMethods) {
      // This keeps the system's own keyboard away.
      field.inputMode = isEnabled ? "none" : "text";
      inputMethod.dock(isEnabled ? part("dock") : undefined);
    }
    this.#change({ layout });
  }

  set isEnglish(isEnglish: boolean) {
    if (isEnglish !== this.#state.isEnglish) this.#change({ isEnglish });
  }

  #focused(): InputMethod | undefined {
    return this.#inputMethods.get(document.activeElement as Field);
  }

  #showOrHide(): void {
    const keypad = part("keypad");
    keypad.hidden = !this.#isEnabled || !this.#focused();
    // The room stays when the keypad goes, or the page would jump under the finger that hid it.
    if (keypad.hidden && this.#isEnabled) return;
    document.documentElement.style.setProperty("--keypad-height", `${keypad.offsetHeight}px`);
    if (!keypad.hidden) document.activeElement?.scrollIntoView({ block: "nearest" });
  }

  #change(changes: Partial<KeypadState>): void {
    this.#state = { ...this.#state, ...changes };
    const { name, rows } = boardFor(this.#state);
    part("keys").dataset.board = name;
    const row = (caps: Cap[]) => make("div", {}, ...caps.map((cap) => this.#button(cap)));
    part("keys").replaceChildren(...rows.map(row));
    this.#showOrHide();
  }

  #button(cap: Cap): HTMLElement {
    const button = make("button", { type: "button", tabIndex: -1 }, cap.label);
    button.style.setProperty("--width", String(cap.width ?? 1));
    if (cap.name) Object.assign(button, { ariaLabel: cap.name, className: "control" });
    if (cap.action === "shift") button.ariaPressed = String(this.#state.isShifted);
    // Two quick thumbs overlap, and then make no clicks.
    button.addEventListener("pointerdown", () => {
      clearTimeout(this.#repeat);
      button.animate(
        { backgroundColor: "var(--accent)", color: "var(--on-accent)", offset: 0 },
        FLASH_MS,
      );
      this.#act(cap);
      if (cap.name === "Backspace") this.#repeatAfter(cap, REPEAT_AFTER_MS);
    });
    // A screen reader's click comes with no pointer.
    button.addEventListener("click", ({ detail }) => {
      if (detail === 0) this.#act(cap);
    });
    return button;
  }

  #repeatAfter(cap: Cap, delay: number): void {
    this.#repeat = setTimeout(() => {
      this.#act(cap);
      this.#repeatAfter(cap, REPEAT_EVERY_MS);
    }, delay);
  }

  #press(key: string): void {
    const inputMethod = this.#focused();
    // Once its page has been turned, zhuyin's list would take the top row's symbols for numbers.
    const isInList = inputMethod?.view.preedit && inputMethod.view.candidates[0]?.label;
    if (this.#state.layout === "zhuyin" && isInList && key.length === 1) {
      inputMethod.press("Escape");
    }
    inputMethod?.press(key);
  }

  #act({ action }: Cap): void {
    const { isShifted, showsSymbols } = this.#state;
    if (action === "shift") this.#change({ isShifted: !isShifted });
    else if (action === "symbols") this.#change({ showsSymbols: !showsSymbols });
    else if (action === "language") this.#toggleLanguage();
    else {
      if ("key" in action) this.#press(action.key);
      else this.#focused()?.insert(action.text);
      if (isShifted) this.#change({ isShifted: false });
    }
  }
}
