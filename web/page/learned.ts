// The panel of what has been learned: keeping, listing, exporting, importing and clearing it.

import { messageOf } from "../lib/error.js";
import { keep, type SavedData, type UserData, YinziError } from "../lib/index.js";
import { byId, make, part } from "./dom.js";
import { listPhrases, setUpPhraseForm } from "./phrases.js";

const WORDS_SHOWN = 18;
/** Listing sorts every word, so it waits until the commit is on the screen. */
const LIST_DELAY_MS = 200;
const REASONS_SHOWN = 3;
const MAX_FILE_MEGABYTES = 64;
/** Long enough for a browser that asks where to save. */
const DOWNLOAD_LIFE_MS = 60_000;

function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

function tell(result: string): void {
  part("data-result").textContent = result;
}

function showTrouble(error: Error | undefined): void {
  part("unsaved").hidden = !error;
  part("unsaved").textContent = error
    ? `This browser is not saving what is learned (${error.message}). Export it to keep it.`
    : "";
}

export class LearnedPanel {
  #current: { user: UserData; saved: SavedData } | undefined;

  #listing: ReturnType<typeof setTimeout> | undefined;

  constructor(onClear: () => void) {
    setUpPhraseForm(() => this.#current?.user);
    const file = byId("file", HTMLInputElement);
    part("export").addEventListener("click", () => this.#export());
    part("import").addEventListener("click", () => file.click());
    file.addEventListener("change", () => {
      const [chosen] = file.files ?? [];
      if (chosen) void this.#import(chosen).finally(() => (file.value = ""));
    });
    part("clear").addEventListener("click", () => {
      if (!confirm("Erase all the words and custom phrases that are kept in this browser?")) return;
      this.#current?.saved.clear();
      onClear();
      tell("Everything is erased.");
    });
  }

  /** Moves on to another engine's data. */
  use(user: UserData): void {
    const previous = this.#current;
    if (previous?.user === user) return;
    previous?.saved.stop();
    const isUnsaved = !part("unsaved").hidden;
    showTrouble(undefined);
    this.#current = { user, saved: keep(user, { onTrouble: showTrouble }) };
    try {
      if (previous && isUnsaved) user.import(previous.user.export());
    } catch (error) {
      tell(`The words that were not saved are lost: ${messageOf(error)}.`);
    }
    user.onChange(() => {
      clearTimeout(this.#listing);
      this.#listing = setTimeout(() => this.#list(), LIST_DELAY_MS);
    });
    byId("data-actions", HTMLFieldSetElement).disabled = false;
    this.#list();
  }

  #list(): void {
    const user = this.#current?.user;
    if (!user) return;
    const { learned, added } = user.counts();
    const imported = added > 0 ? ` and ${counted(added, "imported word")}` : "";
    part("counts").textContent =
      learned + added === 0
        ? "Nothing yet. The words that you pick will come first next time, in this browser only."
        : `${counted(learned, "learned word")}${imported}, kept in this browser only.`;
    const items = user.learnedWords(WORDS_SHOWN).map(({ text, pinyin }) => {
      const about = { title: `${pinyin}: click to forget`, ariaLabel: `Forget ${text}` };
      return make("li", {}, make("button", { ...about, onclick: () => user.forget(text) }, text));
    });
    part("words").replaceChildren(...items);
    listPhrases(user);
  }

  #export(): void {
    const text = this.#current?.user.export() ?? "";
    const href = URL.createObjectURL(new Blob([text], { type: "text/plain;charset=utf-8" }));
    make("a", { href, download: "yinzi-user.txt" }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_LIFE_MS);
  }

  async #import(file: File, encoding?: string): Promise<void> {
    try {
      if (file.size > MAX_FILE_MEGABYTES * 1e6) {
        throw new Error(`${file.name} is larger than ${MAX_FILE_MEGABYTES} MB`);
      }
      const bytes = await file.arrayBuffer();
      if (!this.#current) return;
      const { taken, skipped } = this.#current.user.import(bytes, { name: file.name, encoding });
      this.#current.saved.sync();
      const reasons = skipped
        .slice(0, REASONS_SHOWN)
        .map((it) => ` Line ${it.line}: ${it.reason}.`);
      const rest = skipped.length > 0 ? ` and skipped ${skipped.length}` : "";
      tell(`Imported ${counted(taken, "row")}${rest}.${reasons.join("")}`);
    } catch (error) {
      if (!(error instanceof YinziError && error.kind === "InvalidUtf8")) {
        tell(`Nothing was imported: ${messageOf(error)}.`);
        return;
      }
      const retry = (name: string) =>
        make("button", { onclick: () => this.#import(file, name) }, `Read it as ${name}`);
      tell(`Nothing was imported: ${file.name} is not in ${encoding ?? "UTF-8"}.`);
      part("data-result").append(" ", retry("GBK"), " ", retry("Big5"));
    }
  }
}
