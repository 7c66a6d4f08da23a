// Reading and editing a text field.

import type { FieldKind } from "./session.js";

export type Field = HTMLTextAreaElement | HTMLInputElement;

/** As far back as a session looks for an open quotation. */
const CONTEXT_LENGTH = 2048;
const TEXT_TYPES = ["textarea", "text", "search"];

/** A "show password" button makes a field's type `text`, so its past counts too. */
const passwordFields = new WeakSet<Field>();

/** Any field that should get its keys as they are counts as a password field. */
export function kindOf(field: Field): FieldKind {
  const purpose = field.getAttribute("autocomplete") ?? "";
  if (field.type === "password" || /password|one-time-code/i.test(purpose)) {
    passwordFields.add(field);
  }
  const isWritable = TEXT_TYPES.includes(field.type) && !field.readOnly && !field.disabled;
  if (!isWritable || passwordFields.has(field)) return "password";
  return /\bcc-/i.test(purpose) ? "private" : "normal";
}

export function textBeforeCaret(field: Field): string {
  const caret = field.selectionStart ?? field.value.length;
  return field.value.slice(Math.max(0, caret - CONTEXT_LENGTH), caret);
}

export function hasFocus(field: Field): boolean {
  return (field.getRootNode() as Document | ShadowRoot).activeElement === field;
}

/** Whether an edit of our own is under way. Some browsers send `beforeinput` for it. */
export let isExecuting = false;

/** Only this deprecated call puts an edit on the undo stack. It acts on whatever has the focus. */
function execute(field: Field, command: string, text?: string): boolean {
  isExecuting = true;
  try {
    // eslint-disable-next-line @typescript-eslint/no-deprecated
    return hasFocus(field) && field.ownerDocument.execCommand(command, false, text);
  } finally {
    isExecuting = false;
  }
}

/** Replaces the selection, as typing does. */
export function insertText(field: Field, text: string): void {
  if (field.readOnly || field.disabled || execute(field, "insertText", text)) return;
  const { selectionStart: start, selectionEnd: end, maxLength, value } = field;
  if (start === null || end === null) return;
  const room = maxLength < 0 ? Infinity : maxLength - value.length + (end - start);
  const data = text.slice(0, Math.max(0, room)).replace(/[\ud800-\udbff]$/, "");
  field.setRangeText(data, start, end, "end");
  const details = { bubbles: true, composed: true, inputType: "insertText", data };
  field.dispatchEvent(new InputEvent("input", details));
}

/** Does what the browser would for a key that came from no keyboard. */
export function applyKey(field: Field, key: string, character: string | undefined): void {
  if (character !== undefined) insertText(field, character);
  else if (key === "BackSpace") execute(field, "delete");
  else if (key === "Return" && field.type === "textarea") insertText(field, "\n");
  else if (key === "Return") field.form?.requestSubmit();
}
