// Where a field's caret is. Browsers don't say, so the text is laid out again in a hidden copy.

import type { Field } from "./field.js";

const LAYOUT_PROPERTIES = `direction font-family font-feature-settings font-kerning font-size
  font-stretch font-style font-variant font-variation-settings font-weight letter-spacing
  line-break line-height overflow-wrap padding-bottom padding-left padding-right padding-top
  tab-size text-align text-indent text-transform white-space word-break word-spacing`.split(/\s+/);

export interface Caret {
  left: number;
  top: number;
  bottom: number;
}

/** The caret within the field's unscrolled contents. */
function measure(field: Field): Caret {
  const document = field.ownerDocument;
  const [copy, marker] = [document.createElement("div"), document.createElement("span")];
  const style = getComputedStyle(field);
  copy.style.cssText = `all: initial; display: block; position: fixed; top: 0; left: 0;
    visibility: hidden; box-sizing: border-box; width: ${field.clientWidth}px`;
  for (const name of LAYOUT_PROPERTIES) copy.style.setProperty(name, style.getPropertyValue(name));
  const isOneLine = field.type !== "textarea";
  if (isOneLine) copy.style.whiteSpace = "pre";

  // The rest of the line decides where the text wraps, and where it is centred.
  const at = field.selectionStart ?? field.value.length;
  const lineEnd = field.value.indexOf("\n", at);
  marker.style.all = "unset";
  marker.textContent = field.value.slice(at, lineEnd < 0 ? undefined : lineEnd) || "\u200b";
  copy.append(field.value.slice(0, at), marker);
  document.body.append(copy);
  const origin = copy.getBoundingClientRect();
  const line = marker.getClientRects()[0] ?? origin;
  copy.remove();
  const left = (style.direction === "rtl" ? line.right : line.left) - origin.left;
  if (isOneLine) return { left, top: 0, bottom: field.clientHeight };
  return { left, top: line.top - origin.top, bottom: line.bottom - origin.top };
}

/** Finds the caret in the viewport. The text stays the same during an input, so it is cached. */
export function caretFinder(field: Field): () => Caret {
  let last: { state: unknown[]; caret: Caret } | undefined;
  return () => {
    const state = [field.value, field.selectionStart, field.clientWidth, field.clientHeight];
    if (!last?.state.every((part, index) => part === state[index])) {
      last = { state, caret: measure(field) };
    }
    const box = field.getBoundingClientRect();
    const x = box.left + field.clientLeft - field.scrollLeft;
    const y = box.top + field.clientTop - field.scrollTop;
    const within = (value: number, low: number, high: number) =>
      Math.min(Math.max(value, low), high);
    return {
      left: within(x + last.caret.left, box.left, box.right),
      top: within(y + last.caret.top, box.top, box.bottom),
      bottom: within(y + last.caret.bottom, box.top, box.bottom),
    };
  };
}
