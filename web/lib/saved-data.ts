import { messageOf, YinziError } from "./error.js";
import { isEmptyExport, type UserData } from "./user.js";

export interface KeepOptions {
  /** The key in `localStorage`. The default is `yinzi.user`. */
  key?: string;
  /** Hears why the data could not be read or saved, and `undefined` once it can be again. */
  onTrouble?: (error: YinziError | undefined) => void;
}

/** Each save writes everything, so commits in quick succession share one. */
const SAVE_DELAY_MS = 1000;
/** A large store waits this many times as long as its last save took. */
const SAVE_DELAY_FACTOR = 50;

/**
 * A user's data, kept as an export in `localStorage`. Unlike IndexedDB, that can still be written
 * while the page closes. A tab saves as it loses the focus, and the others then take that up.
 */
export class SavedData {
  readonly #user: UserData;
  readonly #key: string;
  readonly #onTrouble: (error: YinziError | undefined) => void;
  readonly #listening = new AbortController();
  /** What storage held when it was last read or written, and the data's revision then. */
  #text: string | null = null;
  #revision = 0;
  /** Saved rows that this version cannot read. They are written back as they are. */
  #unread = "";
  #timer: ReturnType<typeof setTimeout> | undefined;
  #delay = SAVE_DELAY_MS;
  #hasTrouble = false;

  /** @internal */
  constructor(user: UserData, { key = "yinzi.user", onTrouble = warn }: KeepOptions) {
    this.#user = user;
    this.#key = key;
    this.#onTrouble = onTrouble;
    const { signal } = this.#listening;
    const sync = () => this.sync();
    for (const type of ["blur", "focus", "pagehide", "pageshow"]) {
      addEventListener(type, sync, { signal });
    }
    document.addEventListener("visibilitychange", sync, { signal });
    const syncIfOurs = (event: StorageEvent) => {
      // Clearing all of storage names no key.
      if (event.key === key || event.key === null) sync();
    };
    addEventListener("storage", syncIfOurs, { signal });
    const unsubscribe = user.onChange(() => {
      if (signal.aborted || user.revision === this.#revision) return;
      this.#timer ??= setTimeout(sync, this.#delay);
    });
    signal.addEventListener("abort", unsubscribe);
    this.sync();
  }

  /** Takes up what other tabs have saved, and saves any changes now. */
  sync(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#attempt(() => {
      const hasChanges = this.#user.revision !== this.#revision;
      const stored = localStorage.getItem(this.#key);
      if (stored !== this.#text) this.#read(stored, hasChanges);
      if (hasChanges) this.#write();
      this.#revision = this.#user.revision;
    });
  }

  /** Erases the data, in memory and in storage, even if what is stored cannot be read. */
  clear(): void {
    this.#user.clear();
    this.#attempt(() => {
      localStorage.removeItem(this.#key);
      this.#text = null;
      this.#unread = "";
      this.#revision = this.#user.revision;
    });
  }

  /** Saves for the last time. */
  stop(): void {
    if (!this.#listening.signal.aborted) this.sync();
    this.#listening.abort();
  }

  /** If this fails, nothing is written, so a later version's data is never replaced. */
  #read(stored: string | null, keepsChanges: boolean): void {
    const merge = (text: string) => this.#user.import(text, { name: this.#key });
    // Imported before clearing as well, so that a failure leaves the data as it is.
    const skipped = stored ? merge(stored).skipped : [];
    if (!keepsChanges && this.#revision > 0) {
      this.#user.clear();
      if (stored) merge(stored);
    }
    const lines = stored?.split("\n") ?? [];
    this.#unread = skipped.map(({ line }) => `${lines[line - 1] ?? ""}\n`).join("");
    this.#text = stored;
  }

  #write(): void {
    const start = performance.now();
    const text = this.#user.export() + this.#unread;
    this.#delay = Math.max(SAVE_DELAY_MS, SAVE_DELAY_FACTOR * (performance.now() - start));
    if (isEmptyExport(text)) localStorage.removeItem(this.#key);
    else localStorage.setItem(this.#key, text);
    this.#text = localStorage.getItem(this.#key);
  }

  #attempt(work: () => void): void {
    try {
      work();
    } catch (cause) {
      this.#hasTrouble = true;
      const error = new YinziError("Io", messageOf(cause), { cause });
      this.#onTrouble(cause instanceof YinziError ? cause : error);
      return;
    }
    if (this.#hasTrouble) this.#onTrouble(undefined);
    this.#hasTrouble = false;
  }
}

function warn(error: YinziError | undefined): void {
  if (error) console.warn(`Yinzi's user data is not being saved: ${error.message}`);
}

/** Reads the user's data from `localStorage`, and keeps it there from now on. */
export function keep(user: UserData, options: KeepOptions = {}): SavedData {
  return new SavedData(user, options);
}
