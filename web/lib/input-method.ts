import { CandidateWindow } from "./candidate-window.js";
import { EarlyKeys } from "./early-keys.js";
import { type Engine, load } from "./engine.js";
import { YinziError } from "./error.js";
import { applyKey, type Field, insertText, kindOf, textBeforeCaret } from "./field.js";
import { listen } from "./field-events.js";
import { characterOf } from "./keys.js";
import { languageOf, type Options } from "./options.js";
import type { Explanation, Session } from "./session.js";
import { EMPTY_VIEW, type View } from "./view.js";

export interface AttachOptions extends Options {
  /** By default, all fields share one engine with the small model, which saves nothing. */
  engine?: Engine | Promise<Engine>;
  /** Hears of each new view. */
  onView?: (view: View) => void;
  /** Hears that the engine has stopped. Keys then go to the field until `setEngine` is called. */
  onError?: (error: unknown) => void;
}

/** A browser keeps the session's own key, Control+t, for itself. */
const DEFAULTS: Options = { pin_keys: "Control+p" };

/** Each switch's option, with its value and its notice when it is off and on. */
const SWITCHES = [
  ["isEnglish", "mode", ["chinese", "中文"], ["english", "English"]],
  ["isFullWidth", "width", ["half", "半角 Half width"], ["full", "全角 Full width"]],
  ["hasLatinPunctuation", "punctuation", ["chinese", "。，"], ["latin", ". ,"]],
] as const;

const attached = new WeakMap<Field, InputMethod>();
let sharedEngine: Promise<Engine> | undefined;

function loadShared(): Promise<Engine> {
  return (sharedEngine ??= load().catch((error: unknown) => {
    sharedEngine = undefined;
    throw error;
  }));
}

/** A session joined to a field. The field's text changes only on a commit. */
export class InputMethod {
  /** Settles when the first engine is in use, or has failed to load. */
  readonly ready: Promise<void>;
  readonly #field: Field;
  readonly #window: CandidateWindow;
  readonly #callbacks: Pick<AttachOptions, "onView" | "onError">;
  readonly #attachment = new AbortController();
  #options: Options;
  #view = EMPTY_VIEW;
  /** With neither of these two, every key goes to the field. */
  #session: Session | undefined;
  #earlyKeys: EarlyKeys | undefined;
  #engineRequests = 0;
  #waitingForIdle: (() => void)[] = [];

  /** @internal */
  constructor(field: Field, { engine, onView, onError, ...options }: AttachOptions) {
    this.#field = field;
    this.#options = { ...DEFAULTS, ...options };
    this.#callbacks = { onView, onError };
    this.#window = new CandidateWindow(field, (call) => this.#perform(call));
    // Notes now whether it is a password field, before the page can reveal it.
    kindOf(field);
    listen(field, this.#attachment.signal, {
      press: (key) => this.#press(key),
      release: (key) => this.#perform((session) => session.release(key)),
      commit: this.commit.bind(this),
      leave: this.#leave.bind(this),
      move: this.#window.place.bind(this.#window),
    });
    this.ready = this.setEngine(engine ?? loadShared());
  }

  /** The latest view. */
  get view(): View {
    return this.#view;
  }

  /** Changes to another engine once it has loaded and any input is finished. */
  async setEngine(engine: Engine | Promise<Engine>): Promise<void> {
    const request = ++this.#engineRequests;
    const isWanted = () => request === this.#engineRequests && !this.#attachment.signal.aborted;
    if (!this.#session) this.#earlyKeys ??= new EarlyKeys();
    let session;
    try {
      const loaded = await engine;
      while (this.#session && this.#view.preedit) {
        await new Promise<void>((resolve) => this.#waitingForIdle.push(resolve));
      }
      if (!isWanted()) return;
      session = loaded.session(this.#options);
    } catch (error) {
      if (isWanted() && this.#earlyKeys) {
        this.#leave();
        this.#earlyKeys = undefined;
      }
      throw error;
    }
    this.#session?.free();
    const keys = this.#earlyKeys?.take() ?? [];
    this.#session = session;
    this.#earlyKeys = undefined;
    this.setOptions({});
    for (const key of keys) this.press(key);
  }

  /** Changes the options that are named. A bad one throws, here or in the pending `setEngine`. */
  setOptions(options: Options): void {
    if (this.#earlyKeys && options.mode === "english") this.#leave();
    // One at a time, so that those before a bad one are remembered as they are in the session.
    const each = Object.entries(options).map(([name, value]: [string, unknown]) => ({
      [name]: value,
    }));
    for (const option of [...each, {}]) {
      const view = this.#guard((session) => session.setOptions(option));
      this.#options = { ...this.#options, ...option };
      this.#window.language = languageOf(this.#options.script);
      if (view) this.#show(view);
    }
  }

  /** Puts the candidates in `element`, as a bar for a touch screen, or back at the caret. */
  dock(element: Element | undefined): void {
    this.#window.dock = element;
    this.#window.show(this.#view);
  }

  /** Presses a key of an on-screen keyboard. One that the session passes on edits the field. */
  press(key: string): void {
    if (!this.#press(key)) applyKey(this.#field, key, characterOf(key));
  }

  /** Commits any input, and inserts `text` as it is. */
  insert(text: string): void {
    // A Chinese mark waits with the early keys, since a session lets it through as it is.
    if (this.#earlyKeys && /^\P{ASCII}+$/u.test(text)) {
      for (const character of text) this.press(character);
      return;
    }
    this.commit();
    insertText(this.#field, text);
  }

  /** Commits the highlighted candidate and the best conversion of the rest. */
  commit(): void {
    if (this.#earlyKeys) this.#leave();
    else if (this.#isShowing) this.#perform((session) => session.commit());
  }

  /** Why the first candidate won, if it is a conversion of the whole input. */
  explain(): Explanation | null {
    return this.#guard((session) => session.explain()) ?? null;
  }

  /** Commits any input as typed, and leaves the field as it was before `attach`. */
  detach(): void {
    this.#leave();
    this.#attachment.abort();
    this.#session?.free();
    this.#session = this.#earlyKeys = undefined;
    this.#window.remove();
  }

  get #isShowing(): boolean {
    return this.#view.preedit !== "" || this.#view.isPredicting;
  }

  #press(key: string): boolean {
    const kind = kindOf(this.#field);
    if (this.#earlyKeys) {
      const isPlain = kind === "password" || this.#options.mode === "english";
      return !isPlain && this.#show(this.#earlyKeys.press(key));
    }
    return this.#perform((session) => {
      session.setField(kind);
      if (!this.#view.preedit && kind !== "password") {
        session.setContext(textBeforeCaret(this.#field));
      }
      return session.press(key);
    });
  }

  #leave(): void {
    if (this.#earlyKeys) this.#show(this.#earlyKeys.commitAsTyped());
    else this.#perform((session) => session.focusOut());
  }

  /** If the engine has stopped, the input is not lost with it, and the field stays usable. */
  #guard<T>(call: (session: Session) => T): T | undefined {
    try {
      return this.#session && call(this.#session);
    } catch (error) {
      if (!(error instanceof YinziError && error.kind === "Internal")) throw error;
      this.#session = undefined;
      this.#show({ ...EMPTY_VIEW, commit: this.#view.preedit });
      (this.#callbacks.onError ?? reportError)(error);
      return undefined;
    }
  }

  /** Returns whether the call was handled. */
  #perform(call: (session: Session) => View): boolean {
    const before = this.#view;
    const view = this.#guard(call);
    if (!view) return false;
    this.#show(view);
    for (const [flag, name, off, on] of SWITCHES.filter(([it]) => view[it] !== before[it])) {
      const [value, notice] = view[flag] ? on : off;
      this.#options = { ...this.#options, [name]: value };
      if (!this.#isShowing) this.#window.notice(notice);
    }
    return view.handled;
  }

  #show(view: View): boolean {
    const isNew = JSON.stringify({ ...this.#view, handled: view.handled }) !== JSON.stringify(view);
    // Set first, since the page's `input` listeners may call back.
    this.#view = { ...view, commit: "" };
    if (view.commit) insertText(this.#field, view.commit);
    if (!this.#view.preedit) for (const resolve of this.#waitingForIdle.splice(0)) resolve();
    // A key's release changes nothing, and drawing again would spoil a click that is under way.
    if (isNew) {
      this.#window.show(this.#view);
      this.#callbacks.onView?.(view);
    }
    return view.handled;
  }
}

/** Makes a `<textarea>` or `<input>` type Chinese, in place of any earlier attachment to it. */
export function attach(field: Field, options: AttachOptions = {}): InputMethod {
  if (!["textarea", "input"].includes((field as Field | null)?.localName ?? "")) {
    throw new YinziError("InvalidArgument", "attach takes a <textarea> or an <input>");
  }
  attached.get(field)?.detach();
  const inputMethod = new InputMethod(field, options);
  attached.set(field, inputMethod);
  return inputMethod;
}
