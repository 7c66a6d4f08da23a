// Joins the page's parts to its fields.

import {
  attach,
  type Engine,
  type Field,
  type InputMethod,
  type Layout,
  type View,
} from "../lib/index.js";
import { languageOf } from "../lib/options.js";
import { byId, leaveFocusAlone, part } from "./dom.js";
import { clearExplanation, explainSoon } from "./explanation.js";
import { Keypad } from "./keypad.js";
import { LearnedPanel } from "./learned.js";
import { ModelSwitch } from "./models.js";
import { showScore } from "./scorer.js";
import { readSettings, type Settings, setUpSettings } from "./settings.js";

const COPIED_MS = 1500;
const PROMPTS: Partial<Record<Layout, string>> = {
  full: "Type nihao, then Space",
  t9: "Type 64426 (ni hao), then Space",
  zhuyin: "Type su3cl3 (ㄋㄧˇ ㄏㄠˇ), then Enter",
};

const text = byId("text", HTMLTextAreaElement);
const sentence = byId("sentence", HTMLInputElement);
let engine: Engine | undefined;
let isEnglish = false;

function attachTo(field: Field): InputMethod {
  const inputMethod = attach(field, {
    // The model switch gives the engine.
    engine: new Promise(() => undefined),
    onView: (view) => {
      field.classList.toggle("composing", view.preedit !== "");
      follow(inputMethod, view);
    },
    onError: (error) => models.reportStop(error),
  });
  return inputMethod;
}

function follow(inputMethod: InputMethod, view: View): void {
  if (engine && view.isEnglish !== isEnglish) setEnglish(view.isEnglish);
  if (view.preedit) explainSoon(inputMethod, text.lang);
}

function setEnglish(on: boolean): void {
  keypad.isEnglish = isEnglish = on;
  part("mode").textContent = on ? "En" : "中文";
  for (const each of inputMethods.values()) each.setOptions({ mode: on ? "english" : "chinese" });
}

function applySettings({ options, hasKeypad }: Settings): void {
  text.lang = languageOf(options.script);
  const layout = options.layout ?? "full";
  text.placeholder = PROMPTS[layout] ?? "Type here";
  part("examples").hidden = layout !== "full";
  const hints = layout === "t9" || layout === "zhuyin" ? layout : "letters";
  for (const it of document.querySelectorAll<HTMLElement>(".keys")) {
    it.hidden = it.dataset.layout !== hints;
  }
  for (const each of inputMethods.values()) each.setOptions(options);
  keypad.configure(hasKeypad, layout);
}

function rescore(): void {
  if (engine) showScore(engine, sentence.value);
}

function typeExample(keys: string): void {
  text.focus();
  writer.commit();
  setEnglish(false);
  for (const key of keys) writer.press(key);
}

async function copy(): Promise<void> {
  writer.commit();
  try {
    await navigator.clipboard.writeText(text.value);
    part("copy").textContent = "Copied";
    setTimeout(() => (part("copy").textContent = "Copy"), COPIED_MS);
  } catch {
    // Without HTTPS or permission, the visitor copies the selection.
    text.focus();
    text.select();
  }
}

const writer = attachTo(text);
const inputMethods = new Map<Field, InputMethod>([[text, writer]]);
for (const field of [sentence, byId("phrase-text", HTMLInputElement)]) {
  inputMethods.set(field, attachTo(field));
}
const keypad = new Keypad(inputMethods, () => setEnglish(!isEnglish));
const learned = new LearnedPanel(clearExplanation);
const models = new ModelSwitch(async (loading, signal) => {
  // Keys that were typed early need the saved words, so the first engine gets them beforehand.
  const prepared = loading.then((loaded) => {
    if (!engine) learned.use(loaded.user);
    return loaded;
  });
  await Promise.all([...inputMethods.values()].map((each) => each.setEngine(prepared)));
  if (signal.aborted) return;
  engine = await loading;
  learned.use(engine.user);
  rescore();
});

setUpSettings(applySettings);
applySettings(readSettings());
clearExplanation();

for (const id of ["mode", "copy", "examples"]) leaveFocusAlone(part(id));
part("mode").addEventListener("click", () => setEnglish(!isEnglish));
part("copy").addEventListener("click", () => void copy());
for (const example of part("examples").querySelectorAll("button")) {
  example.addEventListener("click", () => typeExample(example.value));
}
for (const menu of [part("models"), ...part("writing").querySelectorAll("select")]) {
  // After a click, typing goes on. Someone who uses the keyboard keeps the focus on the menu.
  menu.addEventListener("change", () => menu.matches(":hover") && text.focus());
}
sentence.addEventListener("input", rescore);
part("score-text").addEventListener("click", () => {
  sentence.value = text.value.slice(0, sentence.maxLength).replace(/\s+/g, " ");
  rescore();
});
text.focus();
