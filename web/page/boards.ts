// The keys of each on-screen keyboard.

import type { Layout } from "../lib/index.js";

export interface Cap {
  label: string;
  /** A key to press, text to insert as it is, or one of the keypad's own controls. */
  action: { key: string } | { text: string } | "shift" | "symbols" | "language";
  /** For screen readers. Only controls have one. */
  name?: string;
  /** In keys; 1 by default. */
  width?: number;
}

export interface Board {
  name: string;
  rows: Cap[][];
}

export interface KeypadState {
  layout: Layout;
  isEnglish: boolean;
  isShifted: boolean;
  showsSymbols: boolean;
}

const BACKSPACE: Cap = { label: "⌫", action: { key: "BackSpace" }, name: "Backspace", width: 1.5 };
const SHIFT: Cap = { label: "⇧", action: "shift", name: "Shift", width: 1.5 };
/** The layouts in which `;` spells ing. */
const SEMICOLON_LAYOUTS: Layout[] = ["microsoft", "sogou", "ziguang"];

/** Keys with their labels, each written with spaces between. */
function keys(names: string, labels = names): Cap[] {
  const shown = labels.split(" ");
  return names.split(" ").map((key, index) => ({ label: shown[index] ?? key, action: { key } }));
}

function marks(texts: string): Cap[] {
  return texts.split(" ").map((text) => ({ label: text, action: { text } }));
}

function bottomRow({ isEnglish, showsSymbols }: KeypadState): Cap[] {
  const [comma, stop] = isEnglish ? [",", "."] : ["，", "。"];
  return [
    { label: showsSymbols ? "ABC" : "123", action: "symbols", name: "Symbols", width: 1.5 },
    { label: isEnglish ? "En" : "中", action: "language", name: "Chinese or English", width: 1.2 },
    ...marks(comma),
    { label: isEnglish ? "space" : "空格", action: { key: "space" }, name: "Space", width: 3.6 },
    ...marks(stop),
    { label: "↵", action: { key: "Return" }, name: "Enter", width: 1.7 },
  ];
}

function letters({ layout, isEnglish, isShifted }: KeypadState): Cap[][] {
  const row = (names: string) => keys(isShifted ? names.toUpperCase() : names);
  const last = !isEnglish && SEMICOLON_LAYOUTS.includes(layout) ? ";" : "'";
  return [
    row("q w e r t y u i o p"),
    row(`a s d f g h j k l ${last}`),
    [SHIFT, ...row("z x c v b n m"), BACKSPACE],
  ];
}

function symbols({ layout, isEnglish }: KeypadState): Cap[][] {
  const digits = "1 2 3 4 5 6 7 8 9 0";
  const [middle, last] = isEnglish
    ? ['- / : ; ( ) $ & @ "', "? ! # % + = _"]
    : ["、 ： ； （ ） “ ” 《 》 @", "？ ！ …… —— ～ - /"];
  // The numeric pad's keys pick no candidate, yet can join an input such as iPhone15 or v3.5.
  return [
    layout === "t9" ? marks(digits) : keys(digits.replace(/\d/g, "KP_$&"), digits),
    marks(middle),
    [...marks(last), ...keys("KP_Decimal", "."), { ...BACKSPACE, width: 2 }],
  ];
}

function nineKeys(): Cap[][] {
  const wide = (caps: Cap[]) => caps.map((cap) => ({ ...cap, width: 2.3 }));
  const side = (text: string) => marks(text).map((cap) => ({ ...cap, width: 1.5 }));
  const drop: Cap = {
    label: "重输",
    action: { key: "Escape" },
    name: "Drop the input",
    width: 1.5,
  };
  return [
    [...side("？"), ...wide(keys("' 2 3", "分词 ABC DEF")), BACKSPACE],
    [...side("！"), ...wide(keys("4 5 6", "GHI JKL MNO")), drop],
    [...side("、"), ...wide(keys("7 8 9", "PQRS TUV WXYZ")), ...side("：")],
  ];
}

function zhuyin(): Cap[][] {
  return [
    keys("1 2 3 4 5 6 7 8 9 0 -", "ㄅ ㄉ ˇ ˋ ㄓ ˊ ˙ ㄚ ㄞ ㄢ ㄦ"),
    keys("q w e r t y u i o p", "ㄆ ㄊ ㄍ ㄐ ㄔ ㄗ ㄧ ㄛ ㄟ ㄣ"),
    keys("a s d f g h j k l ;", "ㄇ ㄋ ㄎ ㄑ ㄕ ㄘ ㄨ ㄜ ㄠ ㄤ"),
    [...keys("z x c v b n m , . /", "ㄈ ㄌ ㄏ ㄒ ㄖ ㄙ ㄩ ㄝ ㄡ ㄥ"), { ...BACKSPACE, width: 1.2 }],
  ];
}

export function boardFor(state: KeypadState): Board {
  const board = (name: string, rows: Cap[][]) => ({ name, rows: [...rows, bottomRow(state)] });
  if (state.showsSymbols) return board("symbols", symbols(state));
  if (!state.isEnglish && state.layout === "t9") return board("t9", nineKeys());
  if (!state.isEnglish && state.layout === "zhuyin") return board("zhuyin", zhuyin());
  return board("letters", letters(state));
}
