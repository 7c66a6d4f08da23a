export type { OnProgress } from "./download.js";
export { load } from "./engine.js";
export type {
  Conversion,
  ConvertOptions,
  Engine,
  LoadOptions,
  Score,
  WordScore,
} from "./engine.js";
export { type ErrorKind, YinziError } from "./error.js";
export type { Field } from "./field.js";
export { attach } from "./input-method.js";
export type { AttachOptions, InputMethod } from "./input-method.js";
export { keyName } from "./keys.js";
export type { Layout, Options, Script, Switch, TypingOptions } from "./options.js";
export { keep } from "./saved-data.js";
export type { KeepOptions, SavedData } from "./saved-data.js";
export type { Contender, Direction, Explanation, FieldKind, Session } from "./session.js";
export type { Counts, ImportOptions, ImportReport, Phrase, UserData } from "./user.js";
export type { Candidate, Segment, View } from "./view.js";
