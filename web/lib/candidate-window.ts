import { type Caret, caretFinder } from "./caret.js";
import type { Field } from "./field.js";
import type { Session } from "./session.js";
import type { Candidate, View } from "./view.js";
import { WINDOW_STYLE } from "./window-style.js";

/** Makes a call on the session, and shows the result. */
export type Perform = (call: (session: Session) => View) => void;

/** Pixels from the caret, and from the viewport's edge. */
const GAP = 4;
const MARGIN = 8;
const NOTICE_MS = 900;

/** The preedit and the candidates, at the caret or docked. All text is put in as text nodes. */
export class CandidateWindow {
  readonly #field: Field;
  readonly #perform: Perform;
  readonly #findCaret: () => Caret;
  readonly #host: HTMLElement;
  readonly #window: HTMLElement;
  /** What a screen reader says, since the focus stays in the field. */
  readonly #spoken: HTMLElement;
  #dock: Element | undefined;
  #noticeTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(field: Field, perform: Perform) {
    this.#field = field;
    this.#perform = perform;
    this.#findCaret = caretFinder(field);
    this.#host = field.ownerDocument.createElement("yinzi-candidates");
    // A browser's translator would send the text away.
    this.#host.translate = false;
    this.#window = this.#element({ part: "window" });
    this.#spoken = this.#element({ class: "spoken", "aria-live": "polite" });
    // The field must keep the focus, and the page must not take a click here for one outside it.
    for (const type of ["pointerdown", "mousedown", "click"]) {
      this.#window.addEventListener(type, (event) => {
        if (type === "mousedown") event.preventDefault();
        event.stopPropagation();
      });
    }
    // Unlike a style element, this passes a strict Content Security Policy.
    const sheet = new (field.ownerDocument.defaultView ?? window).CSSStyleSheet();
    sheet.replaceSync(WINDOW_STYLE);
    const root = this.#host.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    root.append(this.#window, this.#spoken);
  }

  set language(tag: string) {
    this.#host.lang = tag;
  }

  set dock(element: Element | undefined) {
    this.#close();
    this.#dock = element;
  }

  show(view: View): void {
    const { preedit, candidates, highlight } = view;
    this.#spoken.textContent = candidates[highlight]?.text ?? "";
    if (!preedit && candidates.length === 0) {
      this.#close();
      return;
    }
    const page = candidates.length > 0 ? [this.#page(view)] : [];
    this.#open(this.#preedit(view), this.#syllables(view), ...page);
    const shown = this.#window.querySelector('[aria-selected="true"]');
    for (const part of this.#dock ? [shown, this.#window.querySelector(".cursor")] : []) {
      if (part) scrollSidewaysTo(part);
    }
  }

  /** Shows for a moment that a switch has changed, which a stray tap of Shift can do. */
  notice(text: string): void {
    this.#spoken.textContent = text;
    if (this.#dock) return;
    this.#open(this.#element({ part: "preedit" }, text));
    this.#noticeTimer = setTimeout(() => this.#close(), NOTICE_MS);
  }

  /** Puts the window under the caret, or over it where there is no room. */
  place(): void {
    if (this.#dock || !this.#window.classList.contains("open")) return;
    const viewport = this.#field.ownerDocument.defaultView?.visualViewport;
    if (!viewport) return;
    const [caret, style] = [this.#findCaret(), this.#window.style];
    const { width, height } = this.#window.getBoundingClientRect();
    const rightmost = viewport.offsetLeft + viewport.width - width - MARGIN;
    const [below, above] = [caret.bottom + GAP, caret.top - GAP - height];
    const fitsBelow = below + height <= viewport.offsetTop + viewport.height;
    style.left = `${Math.max(Math.min(caret.left, rightmost), viewport.offsetLeft + MARGIN)}px`;
    style.top = `${fitsBelow || above < viewport.offsetTop ? below : above}px`;
  }

  remove(): void {
    this.#close();
    this.#host.remove();
  }

  #open(...contents: Node[]): void {
    clearTimeout(this.#noticeTimer);
    if (!this.#field.isConnected) return;
    // All that lies outside a modal dialog is deaf to clicks.
    const parent = this.#dock ?? this.#field.closest("dialog") ?? this.#field.ownerDocument.body;
    if (this.#host.parentNode !== parent) parent.append(this.#host);
    this.#window.replaceChildren(...contents);
    this.#window.className = this.#dock ? "open docked" : "open";
    // A popover is above everything, and no ancestor clips it.
    this.#window.popover = this.#dock ? null : "manual";
    if (!this.#dock) this.#window.togglePopover(true);
    this.place();
  }

  #close(): void {
    clearTimeout(this.#noticeTimer);
    this.#window.popover = null;
    this.#window.className = "";
    this.#window.replaceChildren();
  }

  /** A click on a segment puts the cursor after it, or opens a selection again. */
  #preedit({ preedit, cursor, segments }: View): HTMLElement {
    const cuts = [0, cursor, preedit.length, ...segments.flatMap(({ start, end }) => [start, end])];
    const starts = [...new Set(cuts)].sort((a, b) => a - b);
    const line = this.#element({ part: "preedit" });
    for (const [index, at] of preedit ? starts.entries() : []) {
      if (at === cursor) line.append(this.#element({ class: "cursor" }, "", "span"));
      const segment = segments.find(({ start, end }) => start <= at && at < end);
      const text = preedit.slice(at, starts[index + 1]);
      const piece = this.#element({ class: segment?.kind ?? "" }, text, "span");
      const target = segment?.kind === "selected" ? segment.start : segment?.end;
      if (target !== undefined) this.#onClick(piece, (session) => session.clickPreedit(target));
      line.append(piece);
    }
    return line;
  }

  #syllables({ syllables }: View): HTMLElement {
    const row = this.#element({ part: "syllables", role: "group", "aria-label": "Syllables" });
    for (const [index, { label, text }] of syllables.entries()) {
      const item = this.#element({ part: "syllable", role: "button" });
      item.append(this.#element({ part: "label" }, label, "span"), text);
      row.append(this.#onClick(item, (session) => session.selectSyllable(index)));
    }
    return row;
  }

  #page({ candidates, highlight, page, hasNextPage }: View): HTMLElement {
    const list = this.#element({ part: "candidates", role: "listbox", "aria-label": "Candidates" });
    list.append(...candidates.map((it, index) => this.#candidate(it, index, index === highlight)));
    const row = this.#element({ class: "row" });
    row.append(list);
    if (page > 0 || (hasNextPage && !this.#dock)) row.append(this.#arrow("previous", page > 0));
    if (page > 0 || hasNextPage) row.append(this.#arrow("next", hasNextPage));
    return row;
  }

  #candidate({ label, text, comment, kind }: Candidate, index: number, isHighlighted: boolean) {
    const part = isHighlighted ? "candidate highlighted" : "candidate";
    const item = this.#element({ part, role: "option", "aria-selected": String(isHighlighted) });
    const parts = Object.entries({
      label,
      text: kind === "phrase" ? excerpt(text) : text,
      comment,
    });
    item.append(...parts.map(([part, text]) => this.#element({ part }, text, "span")));
    return this.#onClick(item, (session) => session.select(index));
  }

  #arrow(direction: "previous" | "next", isEnabled: boolean): HTMLElement {
    const about = { "aria-label": `${direction} page`, "aria-disabled": String(!isEnabled) };
    const symbol = direction === "next" ? "›" : "‹";
    const arrow = this.#element({ part: "page", role: "button", ...about }, symbol);
    return this.#onClick(arrow, (session) => session.turnPage(direction));
  }

  #onClick(element: HTMLElement, call: (session: Session) => View): HTMLElement {
    element.addEventListener("click", () => this.#perform(call));
    return element;
  }

  #element(attributes: Record<string, string>, text = "", tag = "div"): HTMLElement {
    const element = this.#field.ownerDocument.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    return element;
  }
}

/** A custom phrase may be long, and have several lines. */
function excerpt(phrase: string): string {
  return phrase.replace(/\r?\n/g, "↵").replace(/^(.{24}).{2,}$/su, "$1…");
}

/** Scrolls only the element's own row, which `scrollIntoView` would not stop at. */
function scrollSidewaysTo(element: Element): void {
  const row = element.parentElement;
  if (!row) return;
  const excess = element.getBoundingClientRect().right - row.getBoundingClientRect().right;
  row.scrollLeft = excess + MARGIN > 0 ? excess + MARGIN : 0;
}
