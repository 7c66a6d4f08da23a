// The options form, which is remembered in this browser.

import type { Options } from "../lib/index.js";
import { byId, make, part } from "./dom.js";

const STORAGE_KEY = "yinzi.settings";
const FUZZY_PAIRS = "z-zh c-ch s-sh l-n f-h l-r g-k an-ang en-eng in-ing ian-iang uan-uang";

export interface Settings {
  options: Options;
  hasKeypad: boolean;
}

type Control = HTMLInputElement | HTMLSelectElement;

const form = byId("options", HTMLFormElement);

function controls(): Control[] {
  return [...form.elements].filter(
    (it) => it instanceof HTMLInputElement || it instanceof HTMLSelectElement,
  );
}

function valueOf(control: Control): string | boolean {
  return control instanceof HTMLInputElement ? control.checked : control.value;
}

/** Storage may be blocked or hold anything. The defaults then serve. */
export function recall(name: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(`${STORAGE_KEY}.${name}`) ?? "null");
  } catch {
    return null;
  }
}

export function remember(name: string, value: string | boolean): void {
  try {
    localStorage.setItem(`${STORAGE_KEY}.${name}`, JSON.stringify(value));
  } catch {
    // The panel of learned words already says that nothing can be saved.
  }
}

function restore(control: Control): void {
  const value = recall(control.name);
  if (control instanceof HTMLInputElement) {
    if (typeof value === "boolean") control.checked = value;
  } else if ([...control.options].some((option) => option.value === value)) {
    control.value = String(value);
  }
}

export function readSettings(): Settings {
  const values = Object.fromEntries(controls().map((it) => [it.name, valueOf(it)]));
  const pairs = FUZZY_PAIRS.split(" ");
  const { keypad, prediction, ...others } = values;
  const plain = Object.entries(others).filter(([name]) => !pairs.includes(name));
  const options: Options = {
    ...Object.fromEntries(plain),
    fuzzy: pairs.filter((pair) => values[pair]),
    prediction: prediction ? "tab" : "off",
    // The keypad's bar scrolls.
    page_size: keypad ? 30 : 5,
  };
  return { options, hasKeypad: keypad === true };
}

export function setUpSettings(onChange: (settings: Settings) => void): void {
  for (const name of FUZZY_PAIRS.split(" ")) {
    const box = make("input", { type: "checkbox", name });
    part("fuzzy").append(make("label", {}, box, name.replace("-", " = ")));
  }
  (form.elements.namedItem("keypad") as HTMLInputElement).checked =
    matchMedia("(pointer: coarse)").matches;
  for (const control of controls()) {
    restore(control);
    control.addEventListener("change", () => {
      remember(control.name, valueOf(control));
      onChange(readSettings());
    });
  }
}
