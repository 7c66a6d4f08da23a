// Reading the model and the module, from a server or from disk.

import { messageOf, YinziError } from "./error.js";

/** Bytes received so far. The total is unknown if the server compresses or doesn't say. */
export type OnProgress = (loaded: number, total: number | undefined) => void;

export interface DownloadOptions {
  /** Hears how much of the model has arrived. */
  onProgress?: OnProgress;
  /** Passed to `fetch`, for a `signal`, `cache` or `credentials`. */
  request?: RequestInit;
}

/** What is needed of Node. An import of `node:fs` would trouble the bundlers of web pages. */
interface NodeProcess {
  getBuiltinModule?(name: "node:fs/promises"): {
    readFile(path: string | URL): Promise<Uint8Array<ArrayBuffer>>;
  };
}

const STALL_SECONDS = 30;

/** In Node, a `file:` URL or a string with no scheme is a file. */
export async function download(
  source: string | URL,
  options: DownloadOptions,
): Promise<Uint8Array<ArrayBuffer>> {
  const files = (globalThis as { process?: NodeProcess }).process?.getBuiltinModule?.(
    "node:fs/promises",
  );
  const address = String(source);
  try {
    if (!files || /^(https?|blob|data):/i.test(address)) return await fetchAll(source, options);
    const bytes = await files.readFile(/^file:/i.test(address) ? new URL(address) : address);
    options.onProgress?.(bytes.length, bytes.length);
    return bytes;
  } catch (cause) {
    options.request?.signal?.throwIfAborted();
    if (cause instanceof YinziError) throw cause;
    const kind = (cause as { code?: unknown }).code === "ENOENT" ? "NotFound" : "Io";
    throw new YinziError(kind, `${address}: ${messageOf(cause)}`, { cause });
  }
}

async function fetchAll(source: string | URL, { onProgress, request }: DownloadOptions) {
  const stall = new AbortController();
  const watch = () =>
    setTimeout(() => {
      stall.abort(new Error(`nothing has arrived for ${STALL_SECONDS} seconds`));
    }, STALL_SECONDS * 1000);
  let timer = watch();
  try {
    const signal = request?.signal ? AbortSignal.any([request.signal, stall.signal]) : stall.signal;
    const { ok, status, headers, body } = await fetch(source, { ...request, signal });
    if (!ok || !body) {
      const kind = status === 404 ? "NotFound" : "Io";
      throw new YinziError(kind, `${String(source)}: the server answered ${status}`);
    }
    const length = headers.has("Content-Encoding") ? 0 : Number(headers.get("Content-Length"));
    const reader = body.getReader();
    const chunks = [];
    let loaded = 0;
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      clearTimeout(timer);
      timer = watch();
      chunks.push(part.value);
      loaded += part.value.length;
      onProgress?.(loaded, length >= loaded ? length : undefined);
    }
    const bytes = new Uint8Array(loaded);
    chunks.reduce((at, chunk) => (bytes.set(chunk, at), at + chunk.length), 0);
    return bytes;
  } finally {
    clearTimeout(timer);
  }
}
