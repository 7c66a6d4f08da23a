// What the events around a field mean to an input method.

import { type Field, hasFocus, isExecuting } from "./field.js";
import { keyName } from "./keys.js";

export interface Reactions {
  /** Returns whether the key was handled. */
  press(key: string): boolean;
  release(key: string): void;
  /** Other text is about to arrive, and should come after the input. */
  commit(): void;
  /** The caret is about to go elsewhere, or the system's input method to take over. */
  leave(): void;
  /** The caret may have moved on the screen. */
  move(): void;
}

/** The `keyCode` of a key that the system's input method takes. Its first has no other sign. */
const PROCESS_KEY = 229;

function belongsToSystem(event: KeyboardEvent): boolean {
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  return event.isComposing || event.keyCode === PROCESS_KEY;
}

/** Autofill sends key events that have no key. */
function hasKey(event: Event): event is KeyboardEvent {
  return typeof (event as KeyboardEvent).key === "string";
}

export function listen(field: Field, signal: AbortSignal, reactions: Reactions): void {
  const page = field.ownerDocument.defaultView ?? window;
  const on = (target: EventTarget | null, type: string, react: (event: Event) => void) => {
    // Capturing comes before the page's own listeners on the field.
    target?.addEventListener(type, react, { signal, capture: true });
  };
  const leave = () => reactions.leave();

  on(field, "keydown", (event) => {
    if (!hasKey(event) || event.defaultPrevented) return;
    if (belongsToSystem(event)) leave();
    else if (reactions.press(keyName(event))) {
      event.preventDefault();
      // Return or Escape in an input must not also send a message or close a dialog.
      event.stopImmediatePropagation();
    }
  });
  on(field, "keyup", (event) => {
    if (hasKey(event) && !belongsToSystem(event)) reactions.release(keyName(event));
  });
  on(field, "beforeinput", (event) => {
    const { inputType, isComposing } = event as InputEvent;
    if (isComposing || isExecuting) return;
    if (/^insert(Text|FromPaste|FromYank)/.test(inputType)) reactions.commit();
  });
  on(field, "compositionstart", leave);
  on(field, "blur", leave);
  // A commit can be undone only if it is made before the click takes the focus. This listener
  // comes last, to see whether the page keeps the focus where it is, as a keypad does.
  const beforeClick = (event: Event) => {
    if (!event.defaultPrevented && hasFocus(field)) leave();
  };
  page.addEventListener("mousedown", beforeClick, { signal });

  const move = () => reactions.move();
  for (const target of [field, page, page.visualViewport]) {
    for (const type of ["input", "scroll", "resize"]) on(target, type, move);
  }
}
