// The panel that scores a sentence, word by word.

import type { Engine, WordScore } from "../lib/index.js";
import { decimal, make, part, sized } from "./dom.js";

/** The log10 probability of a word whose bar is full. */
const FULL_BAR = -7;

function share({ word, kind, log10 }: WordScore): HTMLElement {
  const odds = `1 in ${Math.round(10 ** -log10).toLocaleString("en")}`;
  const title = kind === "unknown" ? `${odds}; the model lacks this word` : odds;
  const text = make("span", {}, kind === "end" ? "end" : word);
  const item = make("li", { className: kind, title }, text, make("small", {}, decimal(log10)));
  return sized(item, log10 / FULL_BAR);
}

export function showScore(engine: Engine, sentence: string): void {
  const { log10, perplexity, words } = engine.score(sentence);
  part("shares").replaceChildren(...words.map(share));
  part("score").textContent =
    words.length === 0
      ? "Type or paste a sentence in Simplified characters."
      : `Each word’s share of the log₁₀ probability, ${decimal(log10)}. ` +
        `The perplexity is ${decimal(perplexity, 0)}. A taller bar is a greater surprise.`;
}
