// The static page, with a keyboard and a mouse.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  candidates,
  eventually,
  needsChromium,
  newPage,
  origin,
  overrides,
  press,
  requests,
  screenshot,
  visit,
} from "./browser.js";

const SMALL = "/lib/small.yinzi";
const model = readFileSync(new URL(`../dist${SMALL}`, import.meta.url));
const text = (page) => page.inputValue("#text");
const learned = (page) => page.locator("#words button").allTextContents();

async function firstFor(page, keys) {
  await page.focus("#text");
  await press(page, keys);
  const [first] = await candidates(page);
  await press(page, "{Escape}");
  return first;
}

function importFile(page, name, contents) {
  return page.setInputFiles("#file", {
    name,
    mimeType: "text/plain",
    buffer: Buffer.from(contents),
  });
}

test("a first visit", needsChromium, async (t) => {
  const page = await newPage(t);

  await t.test("shows progress, and converts what was typed meanwhile", async () => {
    let finish;
    overrides.set(SMALL, (_, response) => {
      const half = model.length >> 1;
      response.writeHead(200, { "Content-Length": model.length }).write(model.subarray(0, half));
      finish = () => response.end(model.subarray(half));
    });
    await page.goto(origin);
    await eventually(() => page.locator("#progress").evaluate((it) => it.value.toFixed(2)), "0.50");
    await press(page, "nihao,shijiee{Backspace}");
    assert.equal(await page.locator('[part="preedit"]').textContent(), "nihao,shijie");
    await screenshot(page, "loading");
    finish();
    overrides.clear();
    await page.locator("#loading").waitFor({ state: "hidden" });
    await press(page, "!");
    assert.equal(await text(page), "你好，世界！");
  });

  await t.test("says why the first candidate won", async () => {
    await press(page, "{Enter}jintiantianqihenhao,women");
    await press(page, "yiqiqugongyuansanbu");
    const [first] = await candidates(page);
    await eventually(() => page.textContent(".contender.best div"), first);
    assert.notEqual(await page.textContent(".contender.rival div"), first);
    const cells = await page.locator("#explanation td:last-child").allTextContents();
    const leads = cells.map((cell) => Number(cell.replace("−", "-")));
    const total = leads.pop();
    assert.ok(total > 0 && Math.abs(leads.reduce((a, b) => a + b) - total) < 0.05, `${cells}`);
    await screenshot(page, "desktop", { fullPage: true });
    await page.emulateMedia({ colorScheme: "dark" });
    await screenshot(page, "dark");
    await press(page, "{Escape}");
  });

  await t.test("types each example", async () => {
    const wanted = [
      /^今天天气很好 /,
      /^中华人民共和国 /,
      /^中国 /,
      /^这个bug修好了 /,
      /🍰|🎂/,
      /\d年\d+月/,
      /一百二十三/,
      /^森/,
    ];
    const examples = await page.locator("#examples button").all();
    assert.equal(examples.length, wanted.length);
    for (const [index, example] of examples.entries()) {
      await example.click();
      assert.match((await candidates(page)).join(" "), wanted[index]);
      await press(page, "{Escape}");
    }
  });

  await t.test("scores a sentence by its words", async () => {
    await page.fill("#sentence", "");
    await press(page, "womenxihuandianying ");
    const words = await page.locator("#shares span").allTextContents();
    assert.deepEqual(words, ["我们", "喜欢", "电影", "end"]);
    assert.match(
      await page.textContent("#score"),
      /probability, −\d+\.\d\d\. The perplexity is \d/,
    );
  });

  await t.test("never treats text as HTML", async () => {
    const markup = '<img src="/markup"><b>粗</b>';
    await page.fill("#text", markup);
    await page.click("#score-text");
    assert.equal(await firstFor(page, "xiexie"), "谢谢");
    await importFile(page, `${markup}.txt`, markup);
    await page.getByText("Nothing was imported").waitFor();
    assert.match(await page.textContent("#data-result"), /<b>粗/);
    assert.equal(await page.locator("main img, #data-result *, #shares b").count(), 0);
  });

  await t.test("takes a custom phrase, and pins by a key that browsers pass on", async () => {
    await page.fill("#text", "");
    await page.fill("#phrase-code", "qm");
    await page.focus("#phrase-text");
    await press(page, "xiexie {Shift}<b>{Shift}{Enter}");
    await page.getByRole("button", { name: "Remove qm" }).waitFor();
    assert.equal(await firstFor(page, "qm"), "谢谢<b>");
    assert.equal(await page.locator("#phrases b").count(), 0);
    await page.uncheck("[name=phrases]");
    assert.notEqual(await firstFor(page, "qm"), "谢谢<b>");
    await page.check("[name=phrases]");

    await page.focus("#text");
    await press(page, "shi{ArrowDown}");
    const [, second] = await candidates(page);
    await press(page, "{Control+p}{Escape}");
    assert.equal(await firstFor(page, "shi"), second);
    await page.getByRole("button", { name: "Remove shi" }).click();
    assert.notEqual(await firstFor(page, "shi"), second);
  });

  await t.test("has options, which survive a reload", async () => {
    await page.selectOption("[name=script]", "traditional");
    assert.equal(await firstFor(page, "zhongguo"), "中國");
    await page.getByText("l = n").click();
    await page.selectOption("[name=layout]", "xiaohe");
    await visit(page);
    assert.equal(await firstFor(page, "dmlc"), "電腦");
    assert.equal(await firstFor(page, "vsgo"), "中國");
  });

  await t.test("switches to the full model, with what it has learned", async () => {
    await press(page, "dmnc ");
    await page.getByText("Full model").click();
    await eventually(() => page.evaluate(() => localStorage["yinzi.settings.model"]), '"full"');
    assert.ok((await learned(page)).includes("电脑"));
    assert.equal(await firstFor(page, "vsgo"), "中國");
  });

  await t.test("has asked the server for nothing but the page's files", () => {
    const file = /^GET \/((lib|page)\/[a-z-]+\.(js|css|svg|wasm|yinzi)|default\.yinzi)?$/;
    assert.deepEqual(
      requests.filter((request) => !file.test(request)),
      [],
    );
  });
});

test("what the page learns", needsChromium, async (t) => {
  const page = await visit(await newPage(t));
  page.on("dialog", (dialog) => dialog.accept());
  let exported;

  await t.test("survives a reload straight after the commit", async () => {
    await press(page, "shiyan");
    const rival = (await candidates(page))[3];
    await press(page, "4{Enter}shiyan");
    await press(page, `${(await candidates(page)).indexOf(rival) + 1}`);
    await visit(page);
    assert.equal(await firstFor(page, "shiyan"), rival);
  });

  await t.test("is shared by tabs, and cleared in all of them", async () => {
    const other = await visit(await page.context().newPage());
    await press(other, "diannao ");
    await press(page, "pengyou ");
    const hasBoth = async (tab) => (await learned(tab)).filter((it) => /电脑|朋友/.test(it)).length;
    for (const tab of [page, other]) await eventually(() => hasBoth(tab), 2);
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#export")]);
    exported = readFileSync(await download.path(), "utf8");
    assert.match(exported, /^learned\t电脑\tdian nao/m);

    await page.click("#clear");
    await eventually(() => learned(other), []);
    await other.close({ runBeforeUnload: true });
    assert.equal(await page.evaluate(() => localStorage.getItem("yinzi.user")), null);
  });

  await t.test("comes back from an export or a word list, and can be forgotten", async () => {
    await importFile(page, "yinzi-user.txt", exported);
    await page.getByRole("button", { name: "Forget 电脑" }).click();
    await eventually(async () => (await learned(page)).includes("电脑"), false);
    await importFile(page, "names.csv", "\ufeffword,pinyin\r\n岚汐阁,lan xi ge\r\n坏,a b c\r\n");
    await page.getByText(/Imported 1 row and skipped 2.*Line 3: the pinyin/).waitFor();
    assert.equal(await firstFor(page, "lanxige"), "岚汐阁");
    await importFile(page, "gbk.txt", Buffer.from("c7e0bacccbc90a", "hex"));
    await page.getByRole("button", { name: "Read it as GBK" }).click();
    await page.getByText("Imported 1 row.").waitFor();
    assert.equal(await firstFor(page, "qinghesong"), "青禾松");
  });

  await t.test("is still used when storage is full, and is saved once it isn't", async () => {
    await page.evaluate(() => {
      let filler = "";
      for (let size = 1 << 23; size >= 1; size >>= 1) {
        try {
          localStorage.setItem("filler", filler + "x".repeat(size));
          filler = localStorage.getItem("filler");
        } catch {
          // Half as much may fit.
        }
      }
    });
    await press(page, "xuexiao ");
    await page.getByText("not saving what is learned").waitFor();
    await page.evaluate(() => localStorage.removeItem("filler"));
    await press(page, "laoshi ");
    await page.locator("#unsaved").waitFor({ state: "hidden" });
    assert.match(await page.evaluate(() => localStorage["yinzi.user"]), /学校/);
  });

  await t.test("never replaces rows, or an export, of a later version", async () => {
    const saved = () => page.evaluate(() => localStorage["yinzi.user"]);
    await page.evaluate(() => (localStorage["yinzi.user"] += "novelty\t新\n"));
    await press(page, "yinyue ");
    await eventually(async () => /音乐.*novelty\t新\n$/s.test(await saved()), true);
    const later = "# Yinzi user data, version 99\nlearned\t新\n";
    await page.evaluate((later) => (localStorage["yinzi.user"] = later), later);
    await press(page, "dianying ");
    await page.getByText("update Yinzi").waitFor();
    assert.equal(await saved(), later);
  });
});

test("a model that fails to load", needsChromium, async (t) => {
  const page = await newPage(t);
  const failure = (pattern) => page.locator("#failure-text").getByText(pattern).waitFor();

  await t.test("gets a message, and costs no keys", async () => {
    const asked = new Promise((resolve) => overrides.set(SMALL, (_, it) => resolve(it)));
    await page.goto(origin);
    await press(page, "ni");
    (await asked).writeHead(503).end();
    await failure(/small model could not be loaded.*503/);
    await press(page, "hao ");
    assert.equal(await text(page), "nihao ");
    await screenshot(page, "failure");
  });

  await t.test("can be tried again", async () => {
    for (const [body, message] of [
      ["<!doctype html>", /not a Yinzi/],
      [model.subarray(0, 100_000), /ends early/],
    ]) {
      overrides.set(SMALL, (_, response) => response.end(body));
      await page.click("#retry");
      await failure(message);
    }
    overrides.clear();
    await page.click("#retry");
    await page.locator("#shares li").first().waitFor();
    assert.equal(await firstFor(page, "xiexie"), "谢谢");
  });

  await t.test("leaves the one in use", async () => {
    overrides.set("/default.yinzi", (_, response) => response.destroy());
    await page.getByText("Full model").click();
    await failure(/full model could not be loaded.*small one is still in use/);
    assert.ok(await page.isChecked("[value=small]"));
    assert.equal(await firstFor(page, "xiexie"), "谢谢");
  });
});

test("with no storage, and an engine that stops", needsChromium, async (t) => {
  const page = await newPage(t);
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("blocked", "SecurityError");
      },
    });
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = async (...given) => {
      const { exports } = (await instantiate(...given)).instance;
      const answer = (...lengths) => {
        if (window.panics) throw new WebAssembly.RuntimeError("unreachable");
        return exports.answer(...lengths);
      };
      return { instance: { exports: { ...exports, answer } } };
    };
  });
  await visit(page);

  await t.test("words are learned in memory, and go with a change of model", async () => {
    await page.getByText("not saving what is learned").waitFor();
    await press(page, "diannao ");
    await page.getByText("Full model").click();
    await page.locator("#loading").waitFor({ state: "hidden" });
    await press(page, "pengyou ");
    await eventually(async () => (await learned(page)).sort(), ["朋友", "电脑"]);
  });

  await t.test("the input is kept, and the engine can be loaded again", async () => {
    await press(page, "ni");
    await page.evaluate(() => (window.panics = true));
    await press(page, "hao");
    assert.equal(await text(page), "电脑朋友nihao");
    await page.evaluate(() => (window.panics = false));
    await page.click("#retry");
    await page.locator("#loading").waitFor({ state: "hidden" });
    assert.equal(await firstFor(page, "xiexie"), "谢谢");
  });
});
