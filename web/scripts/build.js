// Builds dist/, which is the static page. Its folder lib/ is the npm package.

import { execFileSync } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const TARGET = "wasm32-unknown-unknown";

function run(program, words, cwd = ".") {
  const stdio = ["ignore", "pipe", "inherit"];
  return execFileSync(program, words, { cwd, stdio, encoding: "utf8", maxBuffer: Infinity });
}

/** Returns Cargo's record of each crate in the module, the module's own last. */
function compileModule() {
  if (!existsSync(run("rustc", ["--print", "target-libdir", "--target", TARGET]).trim())) {
    run("rustup", ["target", "add", TARGET]);
  }
  const format = "--message-format=json-render-diagnostics";
  const lines = run("cargo", ["build", "--release", format], "wasm").trim().split("\n");
  return lines
    .map((line) => JSON.parse(line))
    .filter(({ filenames }) => filenames?.some((file) => file.includes(TARGET)));
}

/** The module holds other crates' code and tables, so it carries their licences. */
function licencesOf(crates) {
  const published = crates.filter((crate) => crate.package_id.startsWith("registry+"));
  const folders = new Set(published.map((crate) => dirname(crate.manifest_path)));
  const notices = [...folders].sort().map((folder) => {
    const terms = /^license = "(.*)"/m.exec(readFileSync(join(folder, "Cargo.toml"), "utf8"))?.[1];
    const names = readdirSync(folder).filter((name) => /^(licen[cs]e|copy|notice)/i.test(name));
    const texts = names.map((name) => readFileSync(join(folder, name), "utf8"));
    return [`==== ${basename(folder)}: ${terms} ====`, ...texts].join("\n\n");
  });
  return notices.join("\n\n");
}

function build() {
  const crates = compileModule();
  rmSync("dist", { recursive: true, force: true });
  const tsc = fileURLToPath(import.meta.resolve("typescript/bin/tsc"));
  execFileSync(process.execPath, [tsc], { stdio: ["ignore", process.stderr, "inherit"] });
  const copies = {
    "index.html": "page/index.html",
    "page/style.css": "page/style.css",
    "page/icon.svg": "page/icon.svg",
    "default.yinzi": "../model/default.yinzi",
    "lib/small.yinzi": "../model/small.yinzi",
    "lib/yinzi.wasm": crates.at(-1).filenames.find((file) => file.endsWith(".wasm")),
    "lib/LICENSE-MIT.txt": "../LICENSE-MIT",
    "lib/LICENSE-APACHE.txt": "../LICENSE-APACHE",
    "lib/LICENSE-MODEL.txt": "../model/LICENSE",
    "lib/NOTICE-MODEL.txt": "../model/NOTICE.md",
  };
  for (const [name, source] of Object.entries(copies)) copyFileSync(source, join("dist", name));
  writeFileSync("dist/lib/LICENSE-CRATES.txt", licencesOf(crates));
}

process.chdir(join(import.meta.dirname, ".."));
try {
  build();
} catch (error) {
  if (!error.syscall?.startsWith("spawn") && error.status === undefined) throw error;
  const isMissing = error.code === "ENOENT";
  console.error(isMissing ? `The build needs ${error.path}; see https://rustup.rs` : error.message);
  process.exitCode = 1;
}
