/** A candidate on the page. */
export interface Candidate {
  /** The key that picks it, or empty. */
  label: string;
  text: string;
  /** A hint to show beside it, such as the corrected pinyin, or empty. */
  comment: string;
  /** Where it comes from: `sentence`, `word`, `english`, `symbol`, `phrase` and so on. */
  kind: string;
}

/** A stretch of the preedit. */
export interface Segment {
  kind: "selected" | "syllable" | "literal";
  start: number;
  end: number;
}

/** What to insert and what to draw after a call. Offsets are indexes in JavaScript's strings. */
export interface View {
  /** False for a key that the application should get, or a move with nowhere to go. */
  handled: boolean;
  /** Text to insert at the caret. Each piece is in one view only. */
  commit: string;
  /** The input: the selected text, then the other keys by syllable. Empty if there is none. */
  preedit: string;
  cursor: number;
  segments: Segment[];
  candidates: Candidate[];
  /** Under the layout `t9`, what the next digits can mean, each with the key that fixes it. */
  syllables: { label: string; text: string }[];
  /** An index in `candidates`. */
  highlight: number;
  /** The page's number, from 0. */
  page: number;
  hasNextPage: boolean;
  /** Whether the candidates are likely next words. */
  isPredicting: boolean;
  isEnglish: boolean;
  isFullWidth: boolean;
  hasLatinPunctuation: boolean;
}

export const EMPTY_VIEW: View = {
  handled: false,
  commit: "",
  preedit: "",
  cursor: 0,
  segments: [],
  candidates: [],
  syllables: [],
  highlight: 0,
  page: 0,
  hasNextPage: false,
  isPredicting: false,
  isEnglish: false,
  isFullWidth: false,
  hasLatinPunctuation: false,
};
