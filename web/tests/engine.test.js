// The package under Node.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { load } from "../dist/lib/index.js";
import { characterOf } from "../dist/lib/keys.js";

/** The table's names that only the command reads, or that type a character. */
const RARE_KEYS = {
  Cyrillic_a: "а",
  EuroSign: "€",
  dead_acute: "0xfe51",
  eacute: "é",
  udiaeresis: "ü",
  braceleft: "{",
  braceright: "}",
};

const engine = await load();
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

function type(session, keys) {
  return [...keys].map((key) => session.press(key)).at(-1);
}

test("converts lines, with context and options", () => {
  assert.equal(engine.convert("Nǐ hǎo, 2025!"), "你好, 2025!");
  assert.equal(engine.convert("shu", { context: "我买了一本" }), "书");
  assert.equal(engine.convert("vsgo", { layout: "xiaohe", script: "taiwan" }), "中國");
  assert.equal(engine.convert("zongguoren", { fuzzy: ["z-zh", "l-n"], typos: false }), "中国人");
  assert.equal(engine.convert(""), "");
  const [first, ...others] = engine.conversions("zhognguo", 20);
  const { probability, ...rest } = first;
  assert.deepEqual(rest, { text: "中国", rest: "", pinyin: "zhong guo", isCorrection: true });
  assert.ok(probability > 0.5 && probability <= 1 && others.some((it) => it.rest === "guo"));
  assert.equal(engine.pinyin("银行行长"), "yín háng háng zhǎng");
  assert.equal(engine.pinyin("绿色", "digits"), "lv4 se4");
});

test("scores text as the sum of its words", () => {
  const { log10, words, perplexity } = engine.score("我们喜欢电影");
  assert.deepEqual(
    words.map((it) => it.word),
    ["我们", "喜欢", "电影", "</s>"],
  );
  assert.ok(Math.abs(sum(words.map((it) => it.log10)) - log10) < 1e-9);
  assert.ok(perplexity < engine.score("电影们欢我喜").perplexity);
  assert.deepEqual(engine.score(""), { log10: 0, probability: 1, perplexity: 1, words: [] });
});

test("a session plays the table of key presses as the other front ends do", async () => {
  const full = await load({ model: new URL("../dist/default.yinzi", import.meta.url) });
  const table = readFileSync(new URL("../../tests/session-presses.tsv", import.meta.url), "utf8");
  const rows = table.split("\n").filter((row) => row.includes("\t") && !row.startsWith("# "));
  assert.ok(rows.length > 100);
  for (const [sequence, context, expected] of rows.map((row) => row.split("\t"))) {
    full.user.clear();
    const session = full.session();
    let [text, isLocked] = [context, false];
    for (const [, name, character] of sequence.matchAll(/\{([^{} ]+)\}|(.)/gu)) {
      const plain = RARE_KEYS[name] ?? name ?? (isLocked ? character.toUpperCase() : character);
      const key = isLocked ? `Lock+${plain}` : plain;
      isLocked = isLocked !== (name === "Caps_Lock");
      session.setContext(text);
      const { handled, commit } = session.press(key);
      text += commit + session.release(key).commit;
      if (handled) continue;
      text = key.endsWith("BackSpace") ? text.slice(0, -1) : text + (characterOf(key) ?? "");
    }
    assert.equal(text.slice(context.length), expected, sequence);
    session.free();
  }
});

test("a view's offsets are those of JavaScript's strings", () => {
  engine.user.add("𠮷田家", "ji tian jia");
  const session = engine.session({ private: true, page_size: 30 });
  const { candidates } = type(session, "jitianjiahao");
  const view = session.select(candidates.findIndex((it) => it.text === "𠮷田家"));
  const parts = view.segments.map(({ kind, start, end }) => [kind, view.preedit.slice(start, end)]);
  assert.deepEqual(parts, [
    ["selected", "𠮷田家"],
    ["syllable", "hao"],
  ]);
  assert.equal(view.cursor, view.preedit.length);
  assert.equal(session.clickPreedit(view.cursor - 1).cursor, view.cursor - 1);
  engine.user.clear();
});

test("dates are by the host's clock, in its zone", async () => {
  let time = new Date("2024-02-29T17:30:00Z");
  const session = (await load({ clock: () => time })).session({ page_size: 30 });
  const offers = (date) => {
    session.reset();
    return type(session, "rq").candidates.some((it) => it.text === date);
  };
  process.env.TZ = "Asia/Shanghai";
  assert.ok(offers("2024年3月1日"));
  process.env.TZ = "America/Los_Angeles";
  assert.ok(offers("2024年2月29日"));
  time = undefined;
  assert.ok(!offers("2024年2月29日"));
  const today = type(engine.session({ page_size: 30 }), "rq").candidates;
  assert.ok(today.some((it) => /^2\d{3}年/.test(it.text)));
});

test("an explanation adds up, and changes nothing", () => {
  const session = engine.session();
  assert.equal(session.explain(), null);
  for (const keys of ["tazaiyanjiushengwu", "shiyan", "shiyan", "zhognguo", "bjdx"]) {
    const view = type(session, keys);
    const { best, rival } = session.explain();
    assert.equal(best.words.join(""), view.candidates[0].text);
    for (const { features, score } of [best, rival]) {
      assert.ok(Math.abs(sum(Object.values(features)) - score) < 1e-3, keys);
    }
    assert.deepEqual(session.setContext(""), view);
    session.select(1);
    session.commit();
  }
  engine.user.clear();
});

test("user data is learned, exported, cleared and imported", async () => {
  const { user } = engine;
  assert.equal(user.import(user.export()).taken, 0);
  let changes = 0;
  const stop = user.onChange(() => changes++);
  type(engine.session({ private: true }), "diannao ");
  type(engine.session(), "pengyou ");
  await null;
  stop();
  assert.deepEqual([changes, user.learnedWords(9)], [1, [{ text: "朋友", pinyin: "peng you" }]]);
  user.add("岚汐阁");
  user.addPhrase("dz", "一号楼\n302室", 2);
  user.hide("你好");
  assert.notEqual(engine.convert("nihao"), "你好");
  const exported = user.export();
  user.clear();
  assert.deepEqual(user.counts(), { learned: 0, added: 0, pairs: 0, hidden: 0 });
  user.import(Buffer.from(`\ufeff${exported.replaceAll("\n", "\r\n")}`, "utf16le"));
  assert.equal(user.export(), exported);
  assert.deepEqual(user.phrases(), [
    { code: "dz", text: "一号楼\n302室", place: 2, kind: "phrase" },
  ]);
  assert.equal(type(engine.session(), "dz").candidates[1].text, "一号楼\n302室");
  assert.equal(engine.convert("lanxige"), "岚汐阁");
  assert.ok(user.unhide("你好") && user.forget("岚汐阁") && !user.forget("岚汐阁"));
  user.clear();
});

test("bad input gets an error that quotes no text, and the engine goes on", async () => {
  const freed = engine.session();
  freed.free();
  for (const [kind, call] of [
    ["InvalidArgument", () => engine.convert(["mimi"])],
    ["InvalidArgument", () => engine.convert("mimi", { colour: "red" })],
    ["InvalidArgument", () => engine.conversions("mimi", -1)],
    ["InvalidArgument", () => engine.session().press("mimi")],
    ["InvalidArgument", () => freed.press("a")],
    ["OutOfRange", () => engine.session().select(0)],
    ["LimitExceeded", () => engine.convert("mimi".repeat(200))],
    ["LimitExceeded", () => engine.score("mimi".repeat(2e6))],
  ]) {
    assert.throws(call, (it) => it.kind === kind && !it.message.includes("mimi"), String(call));
  }
  assert.equal(engine.convert("nihao", { context: "😀".slice(1) }), "你好");
  await assert.rejects(load({ model: "missing.yinzi" }), { kind: "NotFound", message: /missing/ });
  await assert.rejects(load({ model: new Uint8Array(4096) }), {
    name: "YinziError",
    kind: "Corrupt",
  });
});

test("a download that falls silent fails, and one can be cancelled", async (t) => {
  const server = createServer().listen(0, "127.0.0.1");
  t.after(() => server.close().closeAllConnections());
  await once(server, "listening");
  const model = `http://127.0.0.1:${server.address().port}/`;
  await assert.rejects(load({ model, request: { signal: AbortSignal.abort() } }), {
    name: "AbortError",
  });
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const loading = load({ model });
  t.mock.timers.tick(30_000);
  await assert.rejects(loading, { kind: "Io", message: /nothing has arrived/ });
});

test("any keys leave a sound view", () => {
  const keys = [
    ..."aeiouvngzhxsAB'`13469 ,.-=[@é😀",
    "BackSpace",
    "Left",
    "Home",
    "Control+Delete",
  ];
  let seed = 1;
  const random = (count) => (seed = (seed * 48271) % 0x7fffffff) % count;
  for (const layout of ["full", "microsoft", "t9", "zhuyin"]) {
    const session = engine.session({ layout, script: "hongkong", prediction: true });
    for (let count = 0; count < 500; count++) {
      const { preedit, cursor, segments } = session.press(keys[random(keys.length)]);
      assert.ok([cursor, ...segments.map((it) => it.end)].every((at) => at <= preedit.length));
      session.explain();
    }
  }
});

test("the module does not export the C API", async () => {
  const bytes = readFileSync(new URL("../dist/lib/yinzi.wasm", import.meta.url));
  const names = WebAssembly.Module.exports(await WebAssembly.compile(bytes)).map((it) => it.name);
  assert.ok(names.includes("answer"));
  assert.ok(!names.some((name) => name.startsWith("yinzi_")));
});
