// The custom phrases: a form that adds one, and the list.

import { messageOf } from "../lib/error.js";
import type { Phrase, UserData } from "../lib/index.js";
import { byId, make, part } from "./dom.js";

const PHRASES_SHOWN = 30;

function item(user: UserData, { code, text, kind }: Phrase): HTMLElement {
  const onclick = () => (kind === "pin" ? user.unpin(code) : user.removePhrase(code, text));
  const about = { title: `${text}: click to remove`, ariaLabel: `Remove ${code}`, onclick };
  return make("li", {}, make("button", about, make("span", {}, `${code} → ${text}`)));
}

export function listPhrases(user: UserData): void {
  const phrases = user.phrases();
  const items = phrases.slice(0, PHRASES_SHOWN).map((phrase) => item(user, phrase));
  const rest = phrases.length - items.length;
  part("phrases").replaceChildren(...items, ...(rest ? [make("li", {}, `and ${rest} more`)] : []));
}

export function setUpPhraseForm(currentUser: () => UserData | undefined): void {
  const form = byId("phrase-form", HTMLFormElement);
  const [code, text] = [
    byId("phrase-code", HTMLInputElement),
    byId("phrase-text", HTMLInputElement),
  ];
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    try {
      const user = currentUser();
      if (!user) throw new Error("the model has not loaded");
      user.addPhrase(code.value.trim(), text.value);
      part("data-result").textContent = `Typing ${code.value.trim()} now gives that text.`;
      form.reset();
    } catch (error) {
      part("data-result").textContent = `The phrase was not added: ${messageOf(error)}.`;
    }
  });
}
