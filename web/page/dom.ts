export function byId<T extends HTMLElement>(id: string, type: new () => T): T {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page lacks #${id}`);
  return element;
}

export function part(id: string): HTMLElement {
  return byId(id, HTMLElement);
}

/** A new element. Strings among the children become text, never HTML. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Sets how large the style sheet draws a bar, from 0 to 1. */
export function sized<T extends HTMLElement>(element: T, size: number): T {
  element.style.setProperty("--size", String(Math.min(size, 1)));
  return element;
}

/** Lets `element` be clicked while a field keeps the focus and its input. */
export function leaveFocusAlone(element: HTMLElement): void {
  element.addEventListener("mousedown", (event) => event.preventDefault());
}

/** With a real minus sign. */
export function decimal(value: number, digits = 2): string {
  return value.toFixed(digits).replace("-", "−");
}
