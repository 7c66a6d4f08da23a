import { Bridge } from "./bridge.js";
import { download, type DownloadOptions } from "./download.js";
import { messageOf, YinziError } from "./error.js";
import { optionPairs, type Options, type TypingOptions } from "./options.js";
import { Session } from "./session.js";
import { UserData } from "./user.js";

export interface LoadOptions extends DownloadOptions {
  /** A model file's URL, its path in Node, or its bytes. The default is the package's small model. */
  model?: string | URL | Uint8Array | ArrayBuffer;
  /** Where `yinzi.wasm` is, if not beside the package's scripts. */
  wasm?: string | URL;
  /** Tells the time for `rq`, `sj` and `xq`, which show it in the system's zone. */
  clock?: () => Date;
}

export interface ConvertOptions extends TypingOptions {
  /** The text before the pinyin. */
  context?: string;
}

/** One way to convert a line, or its beginning. */
export interface Conversion {
  text: string;
  /** The keys that it leaves. Empty if it covers the line. */
  rest: string;
  /** The full, corrected pinyin. */
  pinyin: string;
  isCorrection: boolean;
  probability: number;
}

export interface WordScore {
  /** The word, or `</s>` for the end of a clause. */
  word: string;
  kind: "known" | "unknown" | "end";
  /** Its share of the text's `log10`. */
  log10: number;
}

export interface Score {
  log10: number;
  /** It underflows to 0 on long text, which `log10` doesn't. */
  probability: number;
  perplexity: number;
  words: WordScore[];
}

/** One model, with one user's data. Its memory is freed when it and its sessions are collected. */
export class Engine {
  readonly user: UserData;
  readonly #bridge: Bridge;

  /** @internal */
  constructor(bridge: Bridge) {
    this.#bridge = bridge;
    this.user = new UserData(bridge);
  }

  /** The best conversion of a line of pinyin, as people write it. Nothing is learned. */
  convert(pinyin: string, options: ConvertOptions = {}): string {
    return this.#bridge.call({ convert: line(pinyin, options) }) as string;
  }

  /** Up to `count` conversions, from 1 to 255, best first. */
  conversions(pinyin: string, count = 5, options: ConvertOptions = {}): Conversion[] {
    return this.#bridge.call({ conversions: [line(pinyin, options), count] }) as Conversion[];
  }

  /** How probable Simplified text is under the model's word n-gram. */
  score(text: string): Score {
    const score = this.#bridge.call({ score: text }) as Score;
    // JSON has no infinity, so that of impossible text arrives as null.
    const orInfinite = (value: number | null, sign: number) => value ?? sign * Infinity;
    for (const part of [score, ...score.words]) part.log10 = orInfinite(part.log10, -1);
    score.perplexity = orInfinite(score.perplexity, 1);
    return score;
  }

  /** The pinyin of Chinese text. */
  pinyin(text: string, tones: "marks" | "digits" | "none" = "marks"): string {
    return this.#bridge.call({ pinyin: [text, tones] }) as string;
  }

  /** A new session, which teaches and draws on `user`. */
  session(options: Options = {}): Session {
    const session = new Session(this.#bridge);
    session.setOptions(options);
    return session;
  }
}

function line(pinyin: string, { context = "", ...options }: ConvertOptions) {
  return { pinyin, context, options: optionPairs(options) };
}

/** Loads the module and a model. */
export async function load(options: LoadOptions = {}): Promise<Engine> {
  const {
    model = new URL("./small.yinzi", import.meta.url),
    wasm = new URL("./yinzi.wasm", import.meta.url),
  } = options;
  const isAddress = typeof model === "string" || model instanceof URL;
  const [instance, bytes] = await Promise.all([
    instantiate(wasm, options),
    isAddress ? download(model, options) : model,
  ]);
  options.request?.signal?.throwIfAborted();
  try {
    return new Engine(new Bridge(instance, "buffer" in bytes ? bytes : new Uint8Array(bytes)));
  } catch (error) {
    if (!isAddress || !(error instanceof YinziError)) throw error;
    throw new YinziError(error.kind, `${String(model)}: ${error.message}`);
  }
}

/** What wasm/src/clock.rs imports. */
function clockImports(clock = () => new Date()) {
  const now = () => {
    try {
      return clock().getTime();
    } catch {
      // An exception would stop the engine. This only means that no date is offered.
      return NaN;
    }
  };
  return { now, utc_offset: (time: number) => -60 * new Date(time).getTimezoneOffset() };
}

async function instantiate(source: string | URL, { request, clock }: LoadOptions) {
  const bytes = await download(source, { request });
  try {
    return (await WebAssembly.instantiate(bytes, { clock: clockImports(clock) })).instance;
  } catch (cause) {
    throw new YinziError("Unsupported", `${String(source)}: ${messageOf(cause)}`, { cause });
  }
}
