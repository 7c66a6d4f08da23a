import type { Bridge } from "./bridge.js";
import { optionPairs } from "./options.js";

export interface Counts {
  learned: number;
  added: number;
  pairs: number;
  hidden: number;
}

/** A text that its code puts at a place in the list, counted from 1. */
export interface Phrase {
  code: string;
  text: string;
  place: number;
  /** A `dynamic` one has variables for the time, and a `pin` is a candidate that was pinned. */
  kind: "phrase" | "dynamic" | "pin";
}

export interface ImportOptions {
  /** The file's name, for messages. */
  name?: string;
  /** By default, the format is recognised from the contents. */
  format?: string;
  /** That of bytes, if not UTF-8 or UTF-16 with a byte-order mark: `gbk`, `big5`… */
  encoding?: string;
  simplify?: "auto" | "on" | "off";
}

export interface ImportReport {
  format: string;
  taken: number;
  skipped: { line: number; reason: string }[];
}

/** Whether `text` is an export with only its two lines of heading. */
export function isEmptyExport(text: string): boolean {
  return /^# Yinzi user data.*\n#.*\n$/.test(text);
}

/** What an engine's sessions have learned, and the words added to it. It is in memory only. */
export class UserData {
  readonly #bridge: Bridge;

  /** @internal */
  constructor(bridge: Bridge) {
    this.#bridge = bridge;
  }

  /** Without pinyin, the model reads the word. */
  add(word: string, pinyin?: string): void {
    this.#call({ add: [word, pinyin] });
  }

  /** Removes a word, and returns whether there was anything to remove. */
  forget(word: string): boolean {
    return this.#call({ forget: word }) as boolean;
  }

  /** Stops a word from being offered. */
  hide(word: string): void {
    this.#call({ hide: word });
  }

  /** Returns whether the word was hidden. */
  unhide(word: string): boolean {
    return this.#call({ unhide: word }) as boolean;
  }

  addPhrase(code: string, text: string, place = 1): void {
    this.#call({ addPhrase: [code, text, place] });
  }

  /** Removes the code's phrase with this text, or all of them. Returns whether there were any. */
  removePhrase(code: string, text?: string): boolean {
    return this.#call({ removePhrase: [code, text] }) as boolean;
  }

  /** Returns whether the code had a pin. */
  unpin(code: string): boolean {
    return this.#call({ unpin: code }) as boolean;
  }

  phrases(): Phrase[] {
    return this.#call("phrases") as Phrase[];
  }

  clear(): void {
    this.#call("clear");
  }

  counts(): Counts {
    return this.#call("counts") as Counts;
  }

  /** The `count` learned words that weigh most. */
  learnedWords(count: number): { text: string; pinyin: string }[] {
    return this.#call({ words: count }) as { text: string; pinyin: string }[];
  }

  /** Everything, as text that `import` and `yinzi user import` read. */
  export(): string {
    return this.#call("export") as string;
  }

  /** Merges an export, or another input method's word list. Taking no row of a list is an error. */
  import(file: string | Uint8Array | ArrayBuffer, options: ImportOptions = {}): ImportReport {
    const { name = "the list", ...rest } = options;
    const isText = typeof file === "string";
    if (isText && isEmptyExport(file)) return { format: "yinzi", taken: 0, skipped: [] };
    const bytes = isText ? new TextEncoder().encode(file) : new Uint8Array(file);
    const pairs = optionPairs(isText ? { ...rest, encoding: undefined } : rest);
    return this.#call({ import: { name, options: pairs } }, bytes) as ImportReport;
  }

  /** Calls `listener` soon after each change, until the function that is returned is called. */
  onChange(listener: () => void): () => void {
    this.#bridge.userListeners.add(listener);
    return () => void this.#bridge.userListeners.delete(listener);
  }

  /**
   * How many changes there have been.
   * @internal
   */
  get revision(): number {
    return this.#bridge.userRevision;
  }

  #call(request: unknown, file?: Uint8Array): unknown {
    return this.#bridge.call({ user: request }, file);
  }
}
