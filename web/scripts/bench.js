// The time per key under Node against a native driver's, as CPU time over alternating rounds.
// Usage: node scripts/bench.js DRIVER MODEL SET...

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { load } from "../dist/lib/index.js";

const ROUNDS = 5;

const [driver, model, ...sets] = process.argv.slice(2);
if (sets.length === 0) throw new Error("usage: node scripts/bench.js DRIVER MODEL SET...");
const rows = sets.flatMap((set) => readFileSync(set, "utf8").split("\n"));
const inputs = rows.filter((row) => /^[a-z]/.test(row)).map(keysOf);
const keyCount = inputs.join("").length;
const session = (await load({ model })).session();

function keysOf(row) {
  return row.split("\t")[0].replaceAll(" ", "");
}

/** Microseconds, and each input's first candidate. */
function typeInNode() {
  const start = process.cpuUsage();
  const firsts = inputs.map((keys) => {
    let view = session.reset();
    for (const key of keys) view = session.press(key);
    return view.candidates[0].text;
  });
  const { user, system } = process.cpuUsage(start);
  return { time: user + system, firsts };
}

function typeNatively(lines) {
  const script = 'TIMEFORMAT="%3U %3S"; time "$0" --keys --model "$1"';
  const options = { input: lines.join("\n"), encoding: "utf8", maxBuffer: Infinity };
  const { status, stdout, stderr } = spawnSync("bash", ["-c", script, driver, model], options);
  if (status !== 0) throw new Error(stderr);
  const [user, system] = stderr.trim().split(/\s/).slice(-2).map(Number);
  const firsts = stdout.split("\n").map((page) => page.split("\t")[0]);
  return { time: (user + system) * 1e6, firsts };
}

const rounds = Array.from({ length: ROUNDS }, () => {
  const [node, native, startUp] = [typeInNode(), typeNatively(inputs), typeNatively(["a"])];
  const equal = node.firsts.filter((first, index) => first === native.firsts[index]).length;
  return { node: node.time / keyCount, native: (native.time - startUp.time) / keyCount, equal };
});
const median = (name) => rounds.map((it) => it[name]).sort((a, b) => a - b)[ROUNDS >> 1];
const [node, native] = [median("node"), median("native")];
console.log(`${keyCount} keys; ${rounds[0].equal} of ${inputs.length} first candidates are equal`);
console.log(`Node: ${node.toFixed(1)} µs a key (${rounds[0].node.toFixed(1)} in the first round)`);
console.log(`native: ${native.toFixed(1)} µs a key; the ratio is ${(node / native).toFixed(2)}`);
