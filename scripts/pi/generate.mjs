// Seeded settings files for pi to read: valid ones, wrong values at every key, entry forms and damaged text.
import { keysOf, put, readJson, schemaPath } from "../lib/schemas.mjs";

/** @typedef {import("../lib/random.mjs").Random} Random */
/** @typedef {{user: boolean, bytes: Buffer, beside: Record<string, string>}} Sample */

/** The model that sessions start with, and the key of every map. */
export const MODEL = `openai/${readJson(schemaPath("models.json")).providers.openai.models[0][0]}`;

const EXTENSION = "export default function () {}\n";
const PACKAGE = JSON.stringify({ name: "demo", version: "1.0.0", pi: { extensions: ["extensions/main.js"] } });
/** What lies beside each settings file. These are the only extensions that pi can load. */
const BESIDE = {
  "local/tool.js": EXTENSION,
  "local/notes.txt": "not a script\n",
  "bare/notes.txt": "a directory with nothing to load\n",
  "pack/package.json": PACKAGE,
  "pack/extensions/main.js": EXTENSION,
  "npm/node_modules/demo/package.json": PACKAGE,
  "npm/node_modules/demo/extensions/main.js": EXTENSION,
};
/** Files that pi finds without being told; some faults crash only when there is one. */
const DISCOVERED = { "extensions/found.js": EXTENSION, "prompts/found.md": "Say hello.\n", "themes/found.json": "{}" };

// No text here holds a slash: given a string for a list, pi would take the slash for the filesystem root and scan it.
const ODD_VALUES = [null, true, false, 0, -1, 2.5, 2 ** 53, "", "text", "5", "false", [], ["text"], [7], {}, { a: 1 }];
const ODD_ENTRIES = [null, 7, false, [], {}, { path: "local/tool.js" }];
const PATHS = ["local/tool.js", " local/tool.js ", "./pack", "missing.js", ".pi/local/tool.js", "npm:demo"];
const PATTERNS = ["local/*.js", "!tool.js", "-local/tool.js", "+local/tool.js", "-builtin:mcp"];
/** pi may fail to load these. In a user file pilot-lint does not look at paths, so they are for projects alone. */
const UNLOADABLE = ["local/notes.txt", "./bare", "", "."];
const SOURCES = ["npm:demo", "npm:demo@1.0.0", "./pack", "pack", "local/tool.js", "demo", "NPM:demo", "../missing"];
const FILTERS = [[], ["extensions/main.js"], ["!main.js"], ["./extensions/main.js"], "main.js", null, {}, 7, [7]];
const LISTS = ["extensions", "skills", "prompts", "themes"];
const MODEL_PATTERNS = [MODEL, `${MODEL}:high`, `${MODEL}:loud`, "openai/*", "!openai/*", "no-such-model", ""];

const SPLINTERS = [
  ..."{}[],:\"\\/-+.0eE \t\r\n'\f\v\0\x7f\u00a0\u2028\ufeff\u201cé",
  ...["//", "/**/", "\\u", "\\ud800", "\\u0041", "\\x41", "null", "True", "NaN", "1e999", "0x1", "<<<<<<< HEAD\n"],
].map((text) => Buffer.from(text));
const NOT_UTF8 = [Buffer.of(0xff), Buffer.of(0xc3)];

const PI_KEYS = [...keysOf(readJson(schemaPath("pi.schema.json")))];
const STACK_KEYS = [...keysOf(readJson(schemaPath("pi-stack.schema.json")))];
const SOUND_KEYS = [...PI_KEYS, ...STACK_KEYS].filter(({ schema }) => "default" in schema && !schema["x-removed"]);

/**
 * `settings` with `value` at a schema's `path`, in which any map key is `MODEL` and any package the installed one.
 * @param {object} settings
 * @param {string[]} path
 * @param {unknown} value
 * @returns {object}
 */
function withValue(settings, path, value) {
  const named = path.map((name) => (name === "*" ? MODEL : name));
  const isPackageKey = path[0] === "packages" && path.length > 2;
  return put(isPackageKey ? { ...settings, packages: [{ source: "npm:demo" }] } : settings, named, value);
}

/** @param {Random} random */
function soundSettings(random) {
  let settings = {};
  for (const { path, schema } of random.sample(SOUND_KEYS, random.below(5))) {
    settings = withValue(settings, path, schema.enum ? random.pick(schema.enum) : schema.default);
  }
  return settings;
}

/**
 * One of the lists, with entries in the forms that people write.
 * @param {Random} random
 * @param {boolean} user
 */
function entryForms(random, user) {
  const unloadable = user ? [] : UNLOADABLE;
  /** @param {() => unknown} entry */
  const list = (entry) => Array.from({ length: 1 + random.below(3) }, () => (random.oneIn(8) ? odd() : entry()));
  const odd = () => random.pick(ODD_ENTRIES);
  const source = () => random.pick([...SOURCES, ...unloadable]);
  const filtered = () => ({
    source: source(),
    [random.pick([...LISTS, "autoload"])]: random.pick([...FILTERS, false]),
  });
  return random.pick([
    () => ({ [random.pick(LISTS)]: list(() => random.pick([...PATHS, ...PATTERNS, ...unloadable])) }),
    () => ({ packages: list(source) }),
    () => ({ packages: list(filtered) }),
    () => ({ enabledModels: list(() => random.pick(MODEL_PATTERNS)) }),
    () => ({ [random.pick(LISTS)]: { colonyPilot: { budgetPolicy: { enabled: true } } } }),
  ])();
}

/**
 * `bytes` after a few typing mistakes, a cut, or a trip through the wrong editor.
 * @param {Random} random
 * @param {Buffer} bytes
 * @returns {Buffer}
 */
export function damage(random, bytes) {
  const at = random.below(bytes.length + 1);
  /** @param {Buffer} inserted @param {number} removed */
  const splice = (inserted, removed) => Buffer.concat([bytes.subarray(0, at), inserted, bytes.subarray(at + removed)]);
  const typo = () => splice(random.pick([...SPLINTERS, ...NOT_UTF8]), random.below(2));
  const text = bytes.toString();
  const rewrites = [
    () => bytes.subarray(0, at),
    () => Buffer.from(`\ufeff${text}`, random.pick(["utf8", "utf16le"])),
    () => Buffer.from(text.replace(/\s*}\s*$/, ",\n}")),
    () => Buffer.from(text.replace("{", "{ // shared\n")),
    () => Buffer.from(text.replace(/{(.+)}/s, "{$1,$1}")),
    () => Buffer.from(random.pick([`[${text}]`, "null", "7", '"text"', " ", ""])),
  ];
  const damaged = random.pick([typo, typo, () => splice(Buffer.of(), 1 + random.below(3)), random.pick(rewrites)])();
  return random.oneIn(4) ? damage(random, damaged) : damaged;
}

/**
 * Half of the files put an odd value at one of pi's keys, and no such pair comes twice before all have come.
 * @param {Random} random
 * @param {number} count
 * @returns {Generator<Sample>}
 */
export function* samples(random, count) {
  const pairs = PI_KEYS.flatMap(({ path }) => ODD_VALUES.map((value) => ({ path, value })));
  const shuffled = random.sample(pairs, pairs.length);
  for (let index = 0; index < count; index++) {
    const user = random.oneIn(5);
    const kind =
      index % 2 ? random.pick(["entries", "entries", "entries", "stack", "damage", "damage", "sound"]) : "pi";
    let settings = soundSettings(random);
    if (kind === "pi") {
      const { path, value } = shuffled[(index / 2) % shuffled.length];
      settings = withValue(settings, path, value);
    }
    if (kind === "stack") settings = withValue(settings, random.pick(STACK_KEYS).path, random.pick(ODD_VALUES));
    if (kind === "entries") settings = { ...settings, ...entryForms(random, user) };
    const bytes = Buffer.from(JSON.stringify(settings, null, random.pick([0, 2, "\t"])));
    const beside = random.oneIn(2) && !user ? BESIDE : { ...BESIDE, ...DISCOVERED };
    yield { user, bytes: kind === "damage" ? damage(random, bytes) : bytes, beside };
  }
}
