/** `true` and `false` stand for `on` and `off`. */
export type Switch = boolean | "on" | "off";

export type Layout =
  | "full"
  | "t9"
  | "zhuyin"
  | "xiaohe"
  | "ziranma"
  | "microsoft"
  | "abc"
  | "ziguang"
  | "jiajia"
  | "sogou";

export type Script = "simplified" | "traditional" | "taiwan" | "hongkong";

/** What is converted, and how. The manual's page on typing describes each. */
export interface TypingOptions {
  layout?: Layout;
  script?: Script;
  /** Sounds to treat as alike, such as `["z-zh", "l-n"]`. */
  fuzzy?: string | readonly string[];
  typos?: Switch;
  english?: Switch;
  emoji?: Switch;
  dates?: Switch;
  numbers?: Switch;
  components?: Switch;
  phrases?: Switch;
  latin_spaces?: Switch;
  sentences?: number | "auto";
  /** Learn nothing and keep no context. */
  private?: Switch;
}

type BoundAction =
  | "mode"
  | "width"
  | "punctuation"
  | "previous_page"
  | "next_page"
  | "previous_candidate"
  | "next_candidate"
  | "first_character"
  | "last_character"
  | "forget"
  | "pin";

/** The typing options and those of a session. The manual's page on the session describes each. */
export interface Options extends TypingOptions, Partial<Record<`${BoundAction}_keys`, string>> {
  mode?: "chinese" | "english";
  width?: "half" | "full";
  punctuation?: "chinese" | "latin";
  prediction?: Switch | "tab";
  page_size?: number;
  selection_keys?: string;
  t9_selection_keys?: string;
  syllable_keys?: string;
}

type Value = string | number | boolean | readonly string[];

function spell(value: Value): string {
  if (typeof value === "boolean") return value ? "on" : "off";
  return Array.isArray(value) ? value.join(",") || "none" : String(value);
}

/** Names and values, as the library takes them. */
export function optionPairs(options: object): [string, string][] {
  const entries = Object.entries(options) as [string, Value | undefined][];
  return entries.flatMap(([name, value]) => (value === undefined ? [] : [[name, spell(value)]]));
}

const LANGUAGES: Record<Script, string> = {
  simplified: "zh-Hans",
  traditional: "zh-Hant",
  taiwan: "zh-Hant-TW",
  hongkong: "zh-Hant-HK",
};

/** The language tag, by which a browser chooses among a character's regional shapes. */
export function languageOf(script: Script = "simplified"): string {
  return LANGUAGES[script];
}
