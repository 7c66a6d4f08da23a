// The package as a user gets it: packed, and installed outside the checkout.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

const PROGRAM = `
import { attach, load, type View } from "yinzi";

const engine = await load();
const view: View = engine.session({ script: "taiwan" }).press("n");
console.log(engine.convert("jintiantianqihenhao"), view.preedit, typeof attach);

export function misuse() {
  // @ts-expect-error
  engine.convert("ni", { script: "klingon" });
}
`;

test("the packed package installs, has types and converts", (t) => {
  const [web, folder] = [join(import.meta.dirname, ".."), mkdtempSync(join(tmpdir(), "yinzi-"))];
  t.after(() => rmSync(folder, { recursive: true }));
  const run = (program, ...words) =>
    execFileSync(program, words, { cwd: folder, encoding: "utf8" });

  const [{ filename, version, files }] = JSON.parse(
    run("npm", "pack", web, "--ignore-scripts", "--json"),
  );
  assert.ok(readFileSync(join(web, "../Cargo.toml"), "utf8").includes(`\nversion = "${version}"`));
  assert.equal(files.filter(({ path }) => /LICENSE|NOTICE/.test(path)).length, 5);
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  run("npm", "install", "--offline", "--no-audit", `./${filename}`);

  writeFileSync(join(folder, "main.ts"), PROGRAM);
  const tsc = join(web, "node_modules/typescript/bin/tsc");
  run(
    process.execPath,
    tsc,
    "--strict",
    "--module",
    "nodenext",
    "--skipDefaultLibCheck",
    "main.ts",
  );
  assert.equal(run(process.execPath, "main.js"), "今天天气很好 n function\n");
});
