// The browser's key events, under the names that a session takes.

/** X11's `VoidSymbol`, for a key that means nothing to a session. */
const OTHER = "0xffffff";

const NAMES = new Map([
  [" ", "space"],
  ["Enter", "Return"],
  ["Backspace", "BackSpace"],
  ["ArrowLeft", "Left"],
  ["ArrowRight", "Right"],
  ["ArrowUp", "Up"],
  ["ArrowDown", "Down"],
  ["PageUp", "Page_Up"],
  ["PageDown", "Page_Down"],
  ["CapsLock", "Caps_Lock"],
  ["NumLock", "Num_Lock"],
  ["Compose", "Multi_key"],
  // Browsers don't say which dead key it is, so all are `dead_grave`.
  ["Dead", "0xfe50"],
  ["AltGraph", "0xfe03"],
]);
const SAME_NAMES = /^(Tab|Escape|Delete|Insert|Home|End|F[1-9]|F1\d|F2[0-4])$/;
const MODIFIERS = new Map([
  ["Shift", "Shift"],
  ["Control", "Control"],
  ["Alt", "Alt"],
  ["Meta", "Super"],
]);
const KEYPAD_MARKS = new Map([
  [".", "Decimal"],
  [",", "Separator"],
  ["+", "Add"],
  ["-", "Subtract"],
  ["*", "Multiply"],
  ["/", "Divide"],
  ["=", "Equal"],
]);

function isOneCharacter(text: string): boolean {
  return /^.$/u.test(text);
}

function keysymName({ key, location }: KeyboardEvent): string {
  const modifier = MODIFIERS.get(key);
  if (modifier)
    return `${modifier}_${location === KeyboardEvent.DOM_KEY_LOCATION_RIGHT ? "R" : "L"}`;
  if (location === KeyboardEvent.DOM_KEY_LOCATION_NUMPAD) {
    const name = /^\d$/.test(key) ? key : KEYPAD_MARKS.get(key);
    if (name) return `KP_${name}`;
  }
  return NAMES.get(key) ?? (isOneCharacter(key) || SAME_NAMES.test(key) ? key : OTHER);
}

/** The name of an event's key, for `Session.press` and `Session.release`. */
export function keyName(event: KeyboardEvent): string {
  const name = keysymName(event);
  // Windows reports AltGr as Control and Alt.
  const isAltGraph = event.getModifierState("AltGraph");
  const [control, alt] = [event.ctrlKey && !isAltGraph, event.altKey && !isAltGraph];
  // A character already says what Shift made of it.
  const shift = event.shiftKey && (control || alt || event.metaKey || !isOneCharacter(name));
  const lock = event.getModifierState("CapsLock");
  const held = { Lock: lock, Control: control, Alt: alt, Super: event.metaKey, Shift: shift };
  const names = Object.entries(held).flatMap(([modifier, isHeld]) => (isHeld ? [modifier] : []));
  return [...names, name].join("+");
}

/** The character that a named key types, if it is no shortcut. */
export function characterOf(key: string): string | undefined {
  const name = key.replace(/^(Lock\+)?(Shift\+)?/, "");
  if (name === "space") return " ";
  if (isOneCharacter(name)) return name;
  const mark = [...KEYPAD_MARKS].find(([, word]) => name === `KP_${word}`)?.[0];
  return mark ?? /^KP_(\d)$/.exec(name)?.[1];
}

export function isModifier(key: string): boolean {
  return /_(L|R|Lock)$/.test(key);
}
