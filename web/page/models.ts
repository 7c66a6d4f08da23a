// Loading a model: the switch, the progress bar, and what a failure shows.

import { type Engine, load } from "../lib/index.js";
import { messageOf } from "../lib/error.js";
import { byId, leaveFocusAlone, part } from "./dom.js";
import { recall, remember } from "./settings.js";

const MODELS = { small: "lib/small.yinzi", full: "default.yinzi" };
type Name = keyof typeof MODELS;

/** Puts an engine to use, and settles when it is in use or has failed. */
export type Adopt = (engine: Promise<Engine>, signal: AbortSignal) => Promise<void>;

const progress = byId("progress", HTMLProgressElement);

function showProgress(loaded: number, total: number | undefined): void {
  const megabytes = (bytes: number) => (bytes / 1e6).toFixed(1);
  if (total) progress.value = loaded / total;
  else progress.removeAttribute("value");
  part("loaded").textContent = `${megabytes(loaded)}${total ? ` of ${megabytes(total)}` : ""} MB`;
}

export class ModelSwitch {
  readonly #adopt: Adopt;
  #inUse: Name | undefined;
  #wanted: Name = recall("model") === "full" ? "full" : "small";
  #loading = new AbortController();

  constructor(adopt: Adopt) {
    this.#adopt = adopt;
    part("models").addEventListener("change", ({ target }) => {
      void this.#load((target as HTMLInputElement).value as Name);
    });
    leaveFocusAlone(part("retry"));
    // A damaged file may be in the browser's cache.
    part("retry").addEventListener("click", () => void this.#load(this.#wanted, "reload"));
    void this.#load(this.#wanted);
  }

  /** Offers to load the model again, after its engine has stopped. */
  reportStop(error: unknown): void {
    this.#wanted = this.#inUse ?? this.#wanted;
    this.#inUse = undefined;
    this.#showFailure(`Something went wrong: ${messageOf(error)}.`);
  }

  async #load(name: Name, cache: RequestCache = "default"): Promise<void> {
    this.#loading.abort();
    const { signal } = (this.#loading = new AbortController());
    this.#wanted = name;
    this.#check(name);
    part("failure").hidden = true;
    part("loading").hidden = name === this.#inUse;
    if (name === this.#inUse) return;
    part("loading-text").textContent = `Loading the ${name} model. You can type already.`;
    showProgress(0, undefined);
    try {
      const request = { signal, cache };
      await this.#adopt(load({ model: MODELS[name], onProgress: showProgress, request }), signal);
      if (signal.aborted) return;
      this.#inUse = name;
      remember("model", name);
      part("loading").hidden = true;
    } catch (error) {
      if (signal.aborted) return;
      const fallback = this.#inUse ? ` The ${this.#inUse} one is still in use.` : "";
      this.#showFailure(`The ${name} model could not be loaded (${messageOf(error)}).${fallback}`);
      this.#check(this.#inUse ?? name);
    }
  }

  #check(name: Name): void {
    for (const input of part("models").querySelectorAll("input")) {
      input.checked = input.value === name;
    }
  }

  #showFailure(message: string): void {
    part("loading").hidden = true;
    part("failure").hidden = false;
    part("failure-text").textContent = message;
  }
}
