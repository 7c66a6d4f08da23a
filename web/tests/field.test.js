// `attach`, on the fields of a plain page.

import assert from "node:assert/strict";
import { test } from "node:test";
import { candidates, needsChromium, newPage, origin, press } from "./browser.js";

test("an attached field", needsChromium, async (t) => {
  const page = await newPage(t);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto(`${origin}/fields.html`);
  await page.evaluate(async () => {
    window.yinzi = await import("/lib/index.js");
    window.methods = { area: window.yinzi.attach(document.querySelector("#area")) };
    await window.methods.area.ready;
    window.engine = await window.yinzi.load();
    for (const field of document.querySelectorAll("input:not(#plain)")) {
      window.methods[field.id] = window.yinzi.attach(field, { engine: window.engine });
    }
  });
  const popup = page.locator('[part="window"].open');
  const value = (id = "area") => page.inputValue(`#${id}`);
  const start = async (text = "", id = "area") => {
    await page.focus("#plain");
    await page.evaluate(([id, text]) => (document.getElementById(id).value = text), [id, text]);
    await page.focus(`#${id}`);
  };
  const type = async (keys, id = "area") => {
    await start("", id);
    await press(page, keys);
    return value(id);
  };

  await t.test("types Chinese, and stays unchanged until a commit", async () => {
    assert.equal(await type("jintiantianqihenhao"), "");
    assert.equal((await candidates(page))[0], "今天天气很好");
    await press(page, " ,xiexie!{Enter}3.14");
    assert.equal(await value(), "今天天气很好，谢谢！\n3.14");
    assert.equal(await popup.count(), 0);
  });

  await t.test("takes the editing keys, the modifiers and the numeric keypad", async () => {
    for (const [keys, text] of [
      ["hello{Enter}", "hello"],
      ["hello{Escape}", ""],
      ["xxiexie{Home}{Delete}{End}e{Backspace} ", "谢谢"],
      ["zhongguoren{Control+Backspace} ", "中国"],
      ["xiexie{PageDown}{PageUp}{ArrowDown}{ArrowUp}{Tab}", "谢谢"],
      ["{Shift}ok, {ShiftRight}hao ", "ok, 好"],
      ["woyong{Shift+G}oogle ", "我用Google"],
      ["xiexie{Shift+Numpad1}", "谢谢1"],
      ["xie{F2}{AudioVolumeUp}xie ", "谢谢"],
      ["{Control+.},{Control+.},", ",，"],
    ]) {
      assert.equal(await type(keys), text, keys);
    }
  });

  await t.test("undoes and redoes commits", async () => {
    await type("nihao {ArrowLeft}{ArrowRight}shijie ");
    await press(page, "{Control+z}");
    assert.equal(await value(), "你好");
    await press(page, "{Control+Shift+z}");
    assert.equal(await value(), "你好世界");
  });

  await t.test("replaces the selection, and converts by the text before it", async () => {
    await start("我买了一本XX。");
    await press(page, "{End}{ArrowLeft}{Shift+ArrowLeft}{Shift+ArrowLeft}shu ");
    assert.equal(await value(), "我买了一本书。");
    await press(page, "{Control+z}");
    assert.equal(await value(), "我买了一本XX。");
  });

  await t.test("pastes, after any input", async () => {
    await start("<b>x</b>");
    await press(page, "{Control+a}{Control+x}{Control+v}xiexie{Control+v}");
    assert.equal(await value(), "<b>x</b>谢谢<b>x</b>");
  });

  await t.test("keeps its input when the focus goes, and out of the next field", async () => {
    await type("nihao");
    await page.click("#plain");
    assert.deepEqual([await value(), await value("plain")], ["nihao", ""]);
    await page.focus("#area");
    await press(page, "{Control+z}");
    assert.equal(await value(), "");
    await press(page, "zaijian");
    await page.focus("#plain");
    assert.deepEqual([await value(), await value("plain")], ["zaijian", ""]);
  });

  await t.test("doesn't take Shift and a click for a tap of Shift", async () => {
    await start();
    await page.click("#area", { modifiers: ["Shift"] });
    await press(page, "hao ");
    assert.equal(await value(), "好");
  });

  await t.test("stands aside for the system's input method", async () => {
    const system = await page.context().newCDPSession(page);
    const compose = async (key, text) => {
      const event = { type: "rawKeyDown", key, windowsVirtualKeyCode: 229 };
      await system.send("Input.dispatchKeyEvent", event);
      await system.send("Input.imeSetComposition", { text, selectionStart: 1, selectionEnd: 1 });
    };
    await type("ab");
    await compose("k", "k");
    await compose("a", "か");
    await press(page, "{Shift}");
    assert.equal(await popup.count(), 0);
    await system.send("Input.insertText", { text: "蚊" });
    await press(page, "xiexie ");
    assert.equal(await value(), "ab蚊谢谢");
  });

  await t.test("has its window at the caret, through wrapping and scrolling", async () => {
    const field = await page.locator("#area").boundingBox();
    const corner = async (text) => {
      await start(text);
      await press(page, "{Control+End}ni");
      const { x, y } = await popup.boundingBox();
      return [x - field.x, y - field.y];
    };
    const [x, y] = await corner("");
    assert.ok(Math.abs(x - 11) <= 2 && y > 30 && y < 50, `${x}, ${y}`);
    const step = ((await corner("aaaaaaaaaa"))[0] - x) / 10;
    assert.ok(step > 9 && step < 14);
    const wrapped = await corner(`${"a".repeat(15)} ${"a".repeat(15)}`);
    assert.ok(Math.abs(wrapped[0] - x - 15 * step) <= 2 && Math.abs(wrapped[1] - y - 30) <= 2);
    const scrolled = await corner("a\n".repeat(50));
    assert.ok(scrolled[1] > field.height - 30 && scrolled[1] <= field.height + 5, `${scrolled}`);
  });

  await t.test("keeps its window on the screen", async () => {
    await type("zhongguo", "corner");
    const [box, field] = [await popup.boundingBox(), await page.locator("#corner").boundingBox()];
    assert.ok(box.x + box.width <= page.viewportSize().width && box.y + box.height <= field.y);
  });

  await t.test("takes clicks on the arrows, the preedit and the candidates", async () => {
    await type("nihao");
    await popup.locator(".syllable").first().click();
    assert.equal((await candidates(page))[0], "你");
    await press(page, "{Escape}shi");
    await page.getByRole("button", { name: "next page" }).click();
    const [, second] = await candidates(page);
    await page.getByRole("option").nth(1).click();
    assert.equal(await value(), second);
  });

  await t.test("hides the input's Enter from the page, and heeds maxlength", async () => {
    await page.evaluate(() => {
      window.seen = [];
      const form = document.querySelector("form");
      form.onkeydown = ({ key }) => void window.seen.push(key);
      form.onsubmit = (event) => event.preventDefault();
      for (const type of ["submit", "input"])
        form.addEventListener(type, () => window.seen.push(type));
    });
    await type("ok{Enter}{Enter}", "line");
    assert.deepEqual(await page.evaluate(() => window.seen), ["input", "Enter", "submit"]);
    assert.equal(await type("zhonghuarenmingongheguo ", "line"), "中华人民共和");
  });

  await t.test("works in a modal dialog, which its Escape doesn't close", async () => {
    await page.evaluate(() => document.querySelector("dialog").showModal());
    await press(page, "ni{Escape}xiexie");
    await page.getByRole("option").first().click();
    assert.equal(await value("asked"), "谢谢");
    await press(page, "{Escape}");
  });

  await t.test("leaves passwords and addresses alone, and learns from no card", async () => {
    await page.evaluate(() => window.engine.user.clear());
    assert.equal(await type("mima 1,", "secret"), "mima 1,");
    await page.evaluate(() => (document.querySelector("#secret").type = "text"));
    assert.equal(await type("mima 1,", "secret"), "mima 1,");
    assert.equal(await type("li.si@example.org", "mail"), "li.si@example.org");
    assert.equal(await type("nihao ", "fixed"), "");
    assert.equal(await type("zhongguo ", "card"), "中国");
    assert.equal(await page.evaluate(() => window.engine.user.counts().learned), 0);
  });

  await t.test("changes engines only between inputs, and keeps its options", async () => {
    await page.evaluate(() => window.methods.area.setOptions({ script: "traditional" }));
    await type("zhong");
    await page.evaluate(() => void window.methods.area.setEngine(window.engine));
    await press(page, "guo xiexie ");
    assert.equal(await value(), "中國謝謝");
    const words = await page.evaluate(() => window.engine.user.learnedWords(9));
    assert.deepEqual(words, [{ text: "谢谢", pinyin: "xie xie" }]);
  });

  await t.test("types once after a second attach, and plainly after detach", async () => {
    await page.evaluate(() => {
      const field = document.querySelector("#area");
      window.methods.area = window.yinzi.attach(field, { engine: window.engine });
    });
    await type("zhongguo ni");
    await page.evaluate(() => window.methods.area.detach());
    await press(page, "hao ");
    assert.equal(await value(), "中国nihao ");
  });
});
