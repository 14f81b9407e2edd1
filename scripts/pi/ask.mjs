// Compares what pilot-lint says of generated files with what pi does, before and after fixing them.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { scratchDirectory, writeFiles } from "../lib/files.mjs";
import { Random } from "../lib/random.mjs";
import { compareSetups } from "./compare-setups.mjs";
import { damage, samples } from "./generate.mjs";
import { options } from "./options.mjs";
import { isUnreadable, loadPi } from "./oracle.mjs";

/** @typedef {import("./oracle.mjs").Place} Place */
/** @typedef {import("./oracle.mjs").Outcome} Outcome */
/** @typedef {import("./oracle.mjs").Verdict} Verdict */
/** @typedef {{path: string, severity: string, message: string}} Finding */

/** The words in which a finding says that pi does not cope. */
const CLAIMS = { drops: "pi ignores this whole file", crashes: "pi will not start", throws: "pi throws" };
/** For a crash that depends on files which the repository may not hold. */
const MAY_CRASH = ["fails to start if", "fails once this is installed"];
const FILES_PER_CALL = 500;
const FILES_PER_PROGRAM_START = 50;
const DAMAGED_TEXTS_PER_FILE = 10;

const binary = resolve(options.binary);
const scratch = scratchDirectory();
const home = join(scratch, "home");
mkdirSync(home);
execFileSync("git", ["init", "--quiet", scratch]);
const pi = await loadPi(options.modules, home);
const random = new Random(Number(options.seed));
const tally = { passed: 0, failed: 0 };

/**
 * @param {string | undefined} disagreement
 * @param {string} path
 */
function record(disagreement, path) {
  tally[disagreement ? "failed" : "passed"]++;
  if (!disagreement) return;
  const text = JSON.stringify(readFileSync(path, "utf8"));
  console.log(`${relative(scratch, path)}: ${disagreement}\n    ${text}`);
}

/**
 * The findings that are left after running pilot-lint with `flags`, by file.
 * @param {string[]} paths
 * @param {string[]} flags
 */
function lint(paths, flags = []) {
  /** @type {Finding[]} */
  const findings = [];
  for (let from = 0; from < paths.length; from += FILES_PER_CALL) {
    const args = ["--format", "json", ...flags, ...paths.slice(from, from + FILES_PER_CALL)];
    const run = spawnSync(binary, args, { cwd: scratch, encoding: "utf8", maxBuffer: Infinity });
    if (run.status !== 0 && run.status !== 1) throw new Error(`${binary} could not run: ${run.error ?? run.stderr}`);
    findings.push(...JSON.parse(run.stdout).findings);
  }
  return Map.groupBy(findings, ({ path }) => join(scratch, path));
}

/**
 * @param {Verdict} verdict
 * @param {Finding[]} findings
 */
function disagreement({ outcome, detail }, findings = []) {
  /** @param {string} words */
  const saying = (words) => findings.filter(({ message }) => message.includes(words));
  const told = outcome === "starts" ? [] : [CLAIMS[outcome], ...(outcome === "crashes" ? MAY_CRASH : [])];
  if (told.length && !told.flatMap(saying).some(({ severity }) => severity === "error")) {
    const said = findings.map(({ severity, message }) => `${severity}: ${message}`).join("; ");
    return `pi ${outcome}${detail ? ` (${detail})` : ""}, but no error says so: ${said || "no finding"}`;
  }
  // Each outcome hides the later ones, so a claim of a later one cannot be checked. The fixed file will show.
  for (const [claimed, words] of Object.entries(CLAIMS)) {
    if (claimed === outcome) return undefined;
    const [wrong] = saying(words);
    if (wrong) return `pi ${outcome}, but a finding says: ${wrong.message}`;
  }
  return undefined;
}

/**
 * @param {string} name
 * @param {import("./generate.mjs").Sample} sample
 * @returns {Place}
 */
function place(name, { user, bytes, beside }) {
  const project = join(scratch, name);
  const dir = join(project, user ? ".pi/agent" : ".pi");
  writeFiles(dir, { ...beside, "settings.json": bytes });
  return { path: join(dir, "settings.json"), cwd: user ? home : project, agentDir: user ? dir : home };
}

/** @param {Outcome[]} outcomes */
function counts(outcomes) {
  const groups = [...Map.groupBy(outcomes.toSorted(), (outcome) => outcome)];
  return groups.map(([outcome, all]) => `${outcome} ${all.length}`).join(", ");
}

/** @param {Place[]} places */
async function compareVerdicts(places) {
  /** @type {Map<string, {bytes: Buffer, outcome: Outcome}>} */
  const seen = new Map();
  for (const flags of [[], ["--fix"], ["--fix", "--unsafe-fixes"]]) {
    const findings = lint(
      places.map(({ path }) => path),
      flags,
    );
    /** @type {Outcome[]} */
    const outcomes = [];
    let repaired = 0;
    for (const place of places) {
      const bytes = readFileSync(place.path);
      const before = seen.get(place.path);
      if (before?.bytes.equals(bytes)) continue;
      const verdict = await pi.ask(place);
      const starts = verdict.outcome === "starts";
      // An unsafe fix may switch on a package whose own mistake then shows, and is reported.
      const broken = flags.at(-1) === "--fix" && before?.outcome === "starts" && !starts;
      record(
        broken ? `after a safe fix, pi ${verdict.outcome}` : disagreement(verdict, findings.get(place.path)),
        place.path,
      );
      if (before && before.outcome !== "starts" && starts) repaired++;
      outcomes.push(verdict.outcome);
      seen.set(place.path, { bytes, outcome: verdict.outcome });
    }
    const what = flags.length ? `changed by ${flags.join(" ")}, ${repaired} of them repaired` : "as generated";
    console.log(`${outcomes.length} files ${what}: pi ${counts(outcomes)}`);
  }
}

/** @param {Place[]} places */
async function compareWithProgram(places) {
  let crashes = 0;
  for (const place of places) {
    const { outcome, terminalOnly } = await pi.ask(place);
    const starts = pi.programStarts(place);
    if (!starts) crashes++;
    const agrees = starts === (outcome !== "crashes" || terminalOnly === true);
    record(agrees ? undefined : `by its classes pi ${outcome}, but the program does not agree`, place.path);
  }
  console.log(`${places.length} files given to the pi program: it crashes on ${crashes}`);
}

/** @param {Buffer[]} texts */
function compareReaders(texts) {
  const files = Object.fromEntries(texts.map((bytes, index) => [`texts/${index}.json`, bytes]));
  writeFiles(scratch, files);
  const findings = lint(Object.keys(files));
  for (const [name, bytes] of Object.entries(files)) {
    const path = join(scratch, name);
    const refused = findings.get(path)?.some(({ message }) => message.includes(CLAIMS.drops)) ?? false;
    const only = refused ? "pilot-lint" : "JSON.parse";
    record(refused === isUnreadable(bytes) ? undefined : `only ${only} finds no object here`, path);
  }
  console.log(`${texts.length} damaged texts: JSON.parse finds no object in ${texts.filter(isUnreadable).length}`);
}

const generated = [...samples(random, Number(options.files))];
await compareVerdicts(generated.map((sample, index) => place(`files/${index}`, sample)));
// Copies, because the program migrates a user file as it starts.
const forProgram = random.sample(generated, Math.ceil(generated.length / FILES_PER_PROGRAM_START));
await compareWithProgram(forProgram.map((sample, index) => place(`program/${index}`, sample)));
compareReaders(
  generated.flatMap(({ bytes }) => Array.from({ length: DAMAGED_TEXTS_PER_FILE }, () => damage(random, bytes))),
);
const count = Number(options.setups);
// The set-ups have their own random numbers, so `--files` does not change them.
const setups = { count, random: new Random(Number(options.seed)), record: options.record };
const disagreements = await compareSetups({ modules: options.modules, binary, scratch, ...setups });
tally.passed += count - disagreements;
tally.failed += disagreements;
console.log(`${tally.passed} passed, ${tally.failed} failed`);
process.exit(tally.failed ? 1 : 0);
