// Chromium and a server for dist/, for the tests of one file.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { chromium } from "playwright-core";
import sirv from "sirv";

export const DESKTOP = { viewport: { width: 1200, height: 900 } };
export const PHONE = { viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true };
const PATIENCE_MS = 60_000;

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const folders = process.env.PATH.split(delimiter);
  const found = names.flatMap((name) => folders.map((it) => join(it, name))).find(existsSync);
  const path = process.env.CHROMIUM ?? found;
  if (!path && process.env.CI) throw new Error("these tests need Chromium");
  return path;
}

const executablePath = findChromium();
export const needsChromium = { skip: !executablePath && "needs Chromium, on PATH or in CHROMIUM" };

/** A test puts a handler here, by path, to have the server misbehave. */
export const overrides = new Map();
/** The method and URL of each request that has reached the server. */
export const requests = [];

const [site, fixtures] = ["../dist", "."].map((it) =>
  sirv(join(import.meta.dirname, it), { dev: true }),
);
const server = createServer((request, response) => {
  requests.push(`${request.method} ${request.url}`);
  const serve = () => site(request, response, () => fixtures(request, response));
  (overrides.get(request.url) ?? serve)(request, response, serve);
}).listen(0, "127.0.0.1");
await once(server, "listening");
export const origin = `http://127.0.0.1:${server.address().port}`;

const browser =
  executablePath &&
  (await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] }));

after(async () => {
  await browser?.close();
  server.closeAllConnections();
  server.close();
});

/** A page with storage of its own. The test fails if it throws, or names another site. */
export async function newPage(test, device = DESKTOP) {
  const context = await browser.newContext(device);
  context.setDefaultTimeout(PATIENCE_MS);
  const faults = [];
  context.on("weberror", (it) => faults.push(it.error().stack));
  context.on("console", (it) => /Content Security/.test(it.text()) && faults.push(it.text()));
  context.on("request", (it) => new URL(it.url()).origin === origin || faults.push(it.url()));
  test.after(async () => {
    overrides.clear();
    await context.close();
    assert.deepEqual(faults, []);
  });
  return context.newPage();
}

/** Opens the static page, or reloads it, and waits for its model. */
export async function visit(page) {
  await page.goto(origin);
  await page.locator("#shares li").first().waitFor({ state: "attached" });
  return page;
}

/** Real key presses: a character is its own key, and `{Enter}` or `{Control+z}` names another. */
export async function press(page, sequence) {
  for (const [, name, text] of sequence.matchAll(/\{(.+?)\}|([^{]+)/g)) {
    await (name ? page.keyboard.press(name) : page.keyboard.type(text));
  }
}

export function candidates(page) {
  return page.locator('yinzi-candidates [part="text"]').allTextContents();
}

export async function eventually(read, expected) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!isDeepStrictEqual(await read(), expected) && Date.now() < deadline) await setTimeout(25);
  assert.deepEqual(await read(), expected);
}

/** Saves a picture, if SCREENSHOTS names a folder. */
export async function screenshot(page, name, options = {}) {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  await page.screenshot({ path: join(folder, `${name}.png`), caret: "initial", ...options });
}
