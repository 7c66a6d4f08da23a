// The panel that compares the first candidate with its closest rival.

import type { Contender, InputMethod } from "../lib/index.js";
import { decimal, make, part, sized } from "./dom.js";

/** Features, in the groups that a visitor can make sense of. Any other is about the keys. */
const GROUPS: Record<string, string[]> = {
  "Word sequences": ["word_ngram", "frequency"],
  "Character sequences": ["character_ngram"],
  "Neural network": ["network"],
  "Pinyin in context (CRF)": ["sparse"],
  "Usual readings": ["reading", "tone"],
  "Makes a whole clause": ["word_end", "character_end", "short_end", "fragment"],
  "Number of words": ["word", "character"],
  "Repeats the text before": ["repeat"],
  "A person’s name": ["name"],
};
const KEYS_GROUP = "Fit with the keys";
/** A smaller lead would be shown as 0.00. */
const SMALLEST_LEAD = 0.005;

function leads(best: Contender, rival: Contender): [string, number][] {
  const sums = new Map([...Object.keys(GROUPS), KEYS_GROUP].map((group) => [group, 0]));
  for (const name of Object.keys({ ...best.features, ...rival.features })) {
    const group = Object.keys(GROUPS).find((it) => GROUPS[it]?.includes(name)) ?? KEYS_GROUP;
    const lead = (best.features[name] ?? 0) - (rival.features[name] ?? 0);
    sums.set(group, (sums.get(group) ?? 0) + lead);
  }
  return [...sums].filter(([, lead]) => Math.abs(lead) >= SMALLEST_LEAD);
}

function percent(probability: number): string {
  if (probability < 0.001) return "< 0.1%";
  return probability > 0.999 ? "> 99.9%" : `${(100 * probability).toFixed(1)}%`;
}

function contender(own: Contender, other: Contender | null, role: string, lang: string) {
  const words = own.words.map((word) => {
    return make("span", { className: other?.words.includes(word) ? "" : "differs" }, word);
  });
  const probability = make("b", {}, percent(own.probability));
  const text = make("div", { lang }, ...words);
  return make("div", { className: `contender ${role}` }, text, probability);
}

function table(best: Contender, rival: Contender): HTMLElement {
  const rows = [...leads(best, rival), ["Total lead", best.score - rival.score] as const];
  const longest = Math.max(1, ...rows.map(([, lead]) => Math.abs(lead)));
  const row = ([name, lead]: (typeof rows)[number], index: number) => {
    const bar = make("div", { className: lead < 0 ? "bar rival" : "bar" });
    return make(
      "tr",
      { className: index === rows.length - 1 ? "total" : "" },
      make("th", { scope: "row" }, name),
      make("td", { className: "axis" }, sized(bar, Math.abs(lead) / longest)),
      make("td", {}, `${lead < 0 ? "" : "+"}${decimal(lead)}`),
    );
  };
  return make("table", {}, ...rows.map(row));
}

function show(...contents: (HTMLElement | string)[]): void {
  const asNote = (it: HTMLElement | string) =>
    typeof it === "string" ? make("p", { className: "note" }, it) : it;
  part("explanation").replaceChildren(...contents.map(asNote));
}

export function clearExplanation(): void {
  show("As you type, this compares the first candidate with its closest rival, reason by reason.");
}

let pending: ReturnType<typeof setTimeout> | undefined;

/** Explaining searches again, so it waits until the key's candidates are on the screen. */
export function explainSoon(inputMethod: InputMethod, lang: string): void {
  requestAnimationFrame(() => {
    clearTimeout(pending);
    pending = setTimeout(() => explain(inputMethod, lang));
  });
}

/** The last explanation stays after a commit, to be read at leisure. */
function explain(inputMethod: InputMethod, lang: string): void {
  const { view } = inputMethod;
  const first = view.candidates[0];
  if (!view.preedit || !first || view.page > 0) return;
  const explanation = inputMethod.explain();
  if (explanation?.best.text !== first.text) {
    show(
      `“${first.text}” is first by a rule, as a custom phrase or a number is, and not by its score.`,
    );
    return;
  }
  const { best, rival } = explanation;
  const winner = contender(best, rival, "best", lang);
  if (!rival) {
    show(winner, "No other conversion of these keys came close.");
    return;
  }
  const scale = "Bars to the right favour the first. A lead of 1 makes it ten times as likely.";
  const missed = "The rival scores higher, but only a wider search than typing uses finds it.";
  const note = rival.score > best.score ? missed : scale;
  show(winner, contender(rival, best, "rival", lang), table(best, rival), note);
}
