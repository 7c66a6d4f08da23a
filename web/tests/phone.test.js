// The static page, on a phone's screen.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  candidates,
  eventually,
  needsChromium,
  newPage,
  origin,
  overrides,
  PHONE,
  press,
  screenshot,
} from "./browser.js";

test("on a phone", needsChromium, async (t) => {
  const page = await newPage(t, PHONE);
  const text = () => page.inputValue("#text");
  const key = (name) => page.locator("#keys").getByRole("button", { name, exact: true });
  const centre = async (locator) => {
    const { x, y, width, height } = await locator.boundingBox();
    return { x: x + width / 2, y: y + height / 2 };
  };
  const tap = async (...names) => {
    for (const name of names) {
      const { x, y } = await centre(key(name));
      await page.touchscreen.tap(x, y);
    }
  };
  const choose = (candidate) => page.getByRole("option", { name: candidate, exact: true }).tap();
  const start = async (layout) => {
    await page.selectOption("[name=layout]", layout);
    await page.fill("#text", "");
  };

  await t.test("taps wait for the model", async () => {
    const asked = new Promise((resolve) =>
      overrides.set("/lib/small.yinzi", (...given) => resolve(given[2])),
    );
    await page.goto(origin);
    await tap(..."hao", "。");
    (await asked)();
    await eventually(text, "好。");
    await start("full");
  });

  await t.test("the keypad stands in for the system's keyboard, and all fits", async () => {
    assert.equal(await page.getAttribute("#text", "inputmode"), "none");
    await tap(..."jintiantianqihenhao");
    await screenshot(page, "phone");
    const [field, keypad] = await Promise.all(
      ["#text", "#keypad"].map((it) => page.locator(it).boundingBox()),
    );
    assert.ok(field.y + field.height <= keypad.y);
    assert.equal(
      await page.evaluate(() => document.documentElement.scrollWidth),
      PHONE.viewport.width,
    );
  });

  await t.test("candidates are tapped, those off the screen too", async () => {
    await choose("今天天气很好");
    await tap("，", ..."shi");
    const far = (await candidates(page))[20];
    await choose(far);
    assert.equal(await text(), `今天天气很好，${far}`);
  });

  await t.test("it has digits, capitals, English and the editing keys", async () => {
    await start("full");
    await tap(..."hao", "Symbols", "1", "？", "Symbols", "Enter", "Chinese or English");
    await tap("Shift", "O", "k", "k", "Backspace", ".", "Chinese or English", ..."hao", "Space");
    assert.equal(await text(), "好1？\nOk.好");
  });

  await t.test("two thumbs may overlap, and Backspace repeats", async () => {
    await start("full");
    const screen = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) =>
      screen.send("Input.dispatchTouchEvent", { type, touchPoints });
    const [w, o] = [
      { ...(await centre(key("w"))), id: 0 },
      { ...(await centre(key("o"))), id: 1 },
    ];
    await touch("touchStart", w);
    await touch("touchStart", w, o);
    await touch("touchEnd");
    await tap("Space", "。", "。");
    assert.equal(await text(), "我。。");
    await touch("touchStart", await centre(key("Backspace")));
    await eventually(text, "");
    await touch("touchEnd");
  });

  await t.test("nine keys convert a clause, and a tap fixes a syllable", async () => {
    await start("t9");
    await tap("MNO", "GHI", "GHI", "ABC", "MNO");
    assert.equal((await candidates(page))[0], "你好");
    await screenshot(page, "phone-t9");
    await page.locator('[part="syllable"]', { hasText: /mi$/ }).tap();
    assert.match(await page.locator('[part="preedit"]').textContent(), /^mi/);
    await choose("米");
    await tap("。", "Symbols", "2", "Symbols");
    assert.match(await text(), /^米.。2$/);
  });

  await t.test("zhuyin has its own keys, which stay symbols after a page is turned", async () => {
    await start("zhuyin");
    await tap(..."ㄊㄞ");
    await page.getByRole("button", { name: "next page" }).tap();
    await tap(..."ㄅㄟˇ");
    await screenshot(page, "phone-zhuyin");
    await tap("Enter", "，");
    assert.equal(await text(), "台北，");
    await start("full");
  });

  await t.test("it serves the scorer too, beside a real keyboard, and can be hidden", async () => {
    await page.fill("#sentence", "");
    await tap(..."xie");
    await press(page, "xie ");
    assert.equal(await page.inputValue("#sentence"), "谢谢");
    await page.getByRole("button", { name: "Hide the keypad" }).tap();
    assert.ok(await page.isHidden("#keypad"));
    await screenshot(page, "phone-whole", { fullPage: true });
    await page.tap("#text");
    assert.ok(await page.isVisible("#keypad"));
  });
});
