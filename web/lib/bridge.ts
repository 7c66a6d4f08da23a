// Calls into the WebAssembly module. wasm/src/lib.rs is the other side.

import { type ErrorKind, YinziError } from "./error.js";

interface Exports {
  memory: WebAssembly.Memory;
  request_buffer(length: number): number;
  answer(fileLength: number, jsonLength: number): number;
  reply_length(): number;
  take_user_change(): number;
}

interface Reply {
  value?: unknown;
  error?: { kind: ErrorKind; message: string };
}

/** A reply can be a hundred times its request, and the module's memory never shrinks. */
const MAX_REQUEST_CHARACTERS = 1 << 22;
const MAX_FILE_BYTES = 1 << 30;
const MAX_BYTES_PER_CHARACTER = 3;
const NO_FILE = new Uint8Array();

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** Half of a surrogate pair, as a slice may leave, becomes U+FFFD, since Rust has no such text. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}

export class Bridge {
  readonly userListeners = new Set<() => void>();
  userRevision = 0;
  readonly #exports: Exports;
  #failure: YinziError | undefined;

  constructor(instance: WebAssembly.Instance, model: Uint8Array) {
    this.#exports = instance.exports as unknown as Exports;
    this.call(null, model);
  }

  call(request: unknown, file: Uint8Array = NO_FILE): unknown {
    if (this.#failure) throw this.#failure;
    let json = JSON.stringify(request);
    if (json.length > MAX_REQUEST_CHARACTERS || file.length > MAX_FILE_BYTES) {
      throw new YinziError("LimitExceeded", "the limit is 4 million characters, or a 1 GiB file");
    }
    // Only lone surrogates are escaped so, and a replacer would slow every key.
    if (json.includes("\\ud")) json = JSON.stringify(request, wellFormed);

    const { value, error } = this.#exchange(json, file);
    if (this.#exports.take_user_change()) {
      this.userRevision++;
      // Later, so that a listener can neither re-enter this call nor make it lose its reply.
      for (const listener of this.userListeners) queueMicrotask(listener);
    }
    if (error) throw new YinziError(error.kind, error.message);
    return value;
  }

  #exchange(json: string, file: Uint8Array): Reply {
    const wasm = this.#exports;
    const room = file.length + json.length * MAX_BYTES_PER_CHARACTER;
    // Addresses are unsigned, and any call may replace the memory's buffer with a larger one.
    const start = wasm.request_buffer(room) >>> 0;
    if (start === 0) throw new YinziError("OutOfMemory", "out of memory");
    const request = new Uint8Array(wasm.memory.buffer, start, room);
    request.set(file);
    const { written } = encoder.encodeInto(json, request.subarray(file.length));
    try {
      const address = wasm.answer(file.length, written) >>> 0;
      const reply = new Uint8Array(wasm.memory.buffer, address, wasm.reply_length());
      return JSON.parse(decoder.decode(reply)) as Reply;
    } catch (cause) {
      // WebAssembly doesn't unwind, so a panic leaves the module's state half changed.
      this.#failure = new YinziError("Internal", "the engine has stopped; load it again", {
        cause,
      });
      throw this.#failure;
    }
  }
}
