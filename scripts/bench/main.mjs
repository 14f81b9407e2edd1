// Sets up the chosen rows, measures all of them in interleaved rounds, and prints a Markdown table.
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { scratchDirectory } from "../lib/files.mjs";
import { Random } from "../lib/random.mjs";
import { median } from "./measure.mjs";
import { realRows } from "./real.mjs";
import { GROUPS } from "./rows.mjs";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    "jsonschema-cli": { type: "string", default: "" },
    sourcemeta: { type: "string", default: "" },
    schema: { type: "string", default: "" },
    binary: { type: "string" },
    real: { type: "string", multiple: true, default: [] },
    rounds: { type: "string", default: "7" },
    scale: { type: "string", default: "1" },
    seed: { type: "string", default: "1" },
    help: { type: "boolean" },
  },
});
const groups = positionals.length || options.real.length ? positionals : Object.keys(GROUPS);
const [rounds, scale, seed] = [options.rounds, options.scale, options.seed].map(Number);
if (options.help || groups.some((name) => !(name in GROUPS)) || !(rounds >= 1 && scale > 0 && Number.isInteger(seed))) {
  const flags = "[--binary FILE] [--real PATH]... [--rounds COUNT] [--scale FACTOR] [--seed NUMBER]";
  console.error(`usage: scripts/benchmark ${flags} [${Object.keys(GROUPS).join("|")}]...`);
  process.exit(2);
}

/** Builds the program that the packages hold, which is linked differently from a plain `cargo build`. */
function packageBuild() {
  const root = join(import.meta.dirname, "../..");
  const target = execFileSync("rustc", ["--print", "host-tuple"], { encoding: "utf8" }).trim();
  execFileSync(join(root, "packaging/build"), [target], { stdio: ["ignore", process.stderr, process.stderr] });
  return resolve(root, process.env.CARGO_TARGET_DIR ?? "target", target, "release/pilot-lint");
}

/**
 * A new copy starts up to a fifth sooner than a file that was linked or read from the disk, so each program gets one.
 * @param {string} program
 */
function newCopy(program) {
  const copy = join(scratchDirectory(), basename(program));
  execFileSync("install", [program, copy]);
  return copy;
}

const binary = newCopy(options.binary ?? packageBuild());
const peers = {
  "jsonschema-cli": [newCopy(options["jsonschema-cli"]), "validate", "--offline", options.schema, "--instance"],
  "Sourcemeta `--fast`": [newCopy(options.sourcemeta), "validate", "--fast", options.schema],
};
/** @param {string} cwd */
const setupIn = (cwd) => ({
  cwd,
  binary,
  peers,
  random: new Random(seed),
  scaled: (/** @type {number} */ full) => Math.ceil(full * scale),
});

const scratch = scratchDirectory();
const rows = groups.flatMap((name) => {
  console.error(`generating ${name}`);
  mkdirSync(join(scratch, name));
  return GROUPS[name](setupIn(join(scratch, name)));
});
for (const [index, path] of options.real.entries()) {
  console.error(`copying ${path}`);
  mkdirSync(join(scratch, `real-${index}`));
  rows.push(...realRows(setupIn(join(scratch, `real-${index}`)), resolve(path)));
}
// Otherwise the kernel would still be writing the inputs out during the first rounds.
execFileSync("sync");

const measures = new Set(rows.flatMap(({ ours, beside }) => [ours, ...Object.values(beside)]));
const samples = new Map([...measures].map((measure) => [measure, /** @type {number[]} */ ([])]));
for (let round = 1; round <= rounds; round++) {
  console.error(`round ${round} of ${rounds}`);
  for (const [measure, taken] of samples) taken.push(await measure());
}

/** @param {import("./rows.mjs").Measure} measure */
const result = (measure) => median(samples.get(measure) ?? []);

console.log(`${cpus()[0].model}, ${availableParallelism()} cores; medians of ${rounds} rounds, seed ${seed}\n`);
console.log("| Work | pilot-lint | Beside | Ratio |\n|---|--:|---|--:|");
for (const { work, unit, ours, beside } of rows) {
  const [[name, best]] = Object.entries(beside).toSorted(([, a], [, b]) => result(a) - result(b));
  const ratio = result(ours) / result(best);
  const [mine, theirs] = [ours, best].map((measure) => `${result(measure).toFixed(2)} ${unit}`);
  console.log(`| ${work} | ${mine} | ${name}, ${theirs} | ${ratio.toFixed(2)}x |`);
}
