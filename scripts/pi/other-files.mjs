// Compares what pilot-lint says of generated models.json and mcp.json files with what pi's own loaders do.
import { execFileSync, spawnSync } from "node:child_process";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { scratchDirectory, writeFiles } from "../lib/files.mjs";
import { Random } from "../lib/random.mjs";
import { keysOf, put, readJson, schemaPath } from "../lib/schemas.mjs";
import { options } from "./options.mjs";

/** @typedef {{path: string, rule: string, severity: string, pointer: string, message: string}} Finding */

const random = new Random(Number(options.seed));
const scratch = scratchDirectory();
const binary = resolve(options.binary);
execFileSync("git", ["init", "--quiet", scratch]);

// pi gets no home, keys or programs of the user's, and stays offline.
for (const name of Object.keys(process.env)) delete process.env[name];
Object.assign(process.env, { HOME: scratch, PATH: scratch, PI_OFFLINE: "1" });
const piDirectory = join(options.modules, "@earendil-works/pi-coding-agent");
/** @param {string} file */
const load = (file) => import(pathToFileURL(join(piDirectory, "dist", file)).href);
const { ModelConfig } = await load("core/model-config.js");
const { composeModelProvider } = await load("core/provider-composer.js");
const { loadMcpConfig } = await load("extensions/mcp/config.js");
const builtIn = await (await load("index.js")).ModelRuntime.create();

const URLS = ["https://a.example/x", "http://localhost:80/callback", "http://a.example", "ftp://a", "http://a:b"];
const VALUES = [null, true, false, 0, 1, -1, 1.5, 101, "", " ", "text", "1", [], ["text"], ["image"], [1], {}, ...URLS];
const APIS = ["openai-completions", "openrouter-images", "pi-decision", "own"];
const SYNTAX = ["// note\n", '// "\n', "/* note */", ",", ",,", "# note\n", "\u00a0", "// note\r"];
const COST = { input: 1, output: 2, cacheRead: 0, cacheWrite: 0 };

/**
 * The keys of pi's published schema and of ours, so that a key which either lacks is tried too.
 * @param {string} name
 */
function keysIn(name) {
  const schemas = [join(piDirectory, `schemas/${name}.schema.json`), schemaPath(`pi-${name}.schema.json`)];
  return schemas.flatMap((path) => [...keysOf(readJson(path))]);
}
const KEYS = { models: keysIn("models"), mcp: keysIn("mcp") };

/**
 * Each member is kept, or left out one time in four.
 * @param {Record<string, unknown>} object
 */
const thinned = (object) => Object.fromEntries(Object.entries(object).filter(() => !random.oneIn(4)));

/**
 * `file` with a random value at one of its keys. `entry` is the name for each map.
 * @param {unknown} file
 * @param {keyof typeof KEYS} kind
 * @param {string} entry
 */
function changed(file, kind, entry) {
  const { path, schema } = random.pick(KEYS[kind]);
  const choices = schema.enum ?? schema.anyOf?.flatMap((/** @type {any} */ form) => form.const ?? []) ?? [];
  const value = random.pick(choices.length > 0 && random.oneIn(2) ? choices : VALUES);
  const steps = path.map((step) => (step === "*" ? entry : step));
  return put(file, steps, value);
}

/**
 * The JSON text, sometimes with a comment or a comma beside one of its brackets.
 * @param {unknown} file
 */
function written(file) {
  const text = JSON.stringify(file, null, 1);
  if (!random.oneIn(5)) return text;
  const { index } = random.pick([...text.matchAll(/[\]}]/g)]);
  return text.slice(0, index) + random.pick(SYNTAX) + text.slice(index);
}

function modelsFile() {
  const model = () => ({
    id: random.pick(["a", "b"]),
    ...thinned({ cost: COST, contextWindow: 1000 }),
    ...(random.oneIn(3) && { type: random.pick(["chat", "image", "classifier"]) }),
    ...(random.oneIn(2) && thinned({ api: random.pick(APIS), baseUrl: URLS[0] })),
  });
  const name = random.oneIn(2) ? "own" : random.pick(builtIn.getProviders()).id;
  const models = Array.from({ length: random.below(3) }, model);
  const file = { providers: { [name]: thinned({ api: APIS[0], baseUrl: URLS[0], models }) } };
  return written(random.oneIn(3) ? file : changed(file, "models", name));
}

function mcpFile() {
  const server = random.pick([{ command: "a" }, { url: random.pick(URLS) }, { command: "a", url: URLS[0] }]);
  const name = random.oneIn(10) ? random.pick(["my-docs", "my.docs"]) : "docs";
  const once = changed({ mcpServers: { my_docs: { command: "a" }, [name]: server } }, "mcp", name);
  return written(random.oneIn(4) ? changed(once, "mcp", name) : once);
}

/** @param {string} path */
async function piOnModels(path) {
  const config = await ModelConfig.load(join(scratch, path));
  if (config.getError()) return "file";
  try {
    for (const name of config.getProviderIds()) composeModelProvider(name, builtIn.getProvider(name), config);
    return "nothing";
  } catch {
    return "entry";
  }
}

/** @param {string} path */
function piOnMcp(path) {
  /** @type {{errors: string[]}} */
  const { errors } = loadMcpConfig({ agentDir: join(scratch, path, ".."), cwd: scratch, projectTrusted: false });
  if (errors.some((error) => /\.json: (invalid )?server /.test(error))) return "entry";
  return errors.some((error) => !error.includes("autoEnableCodemode must")) ? "file" : "nothing";
}

/** @param {Finding[]} findings */
function ourVerdict(findings) {
  if (findings.some(({ message }) => message.startsWith("pi ignores this whole file"))) return "file";
  return findings.some(({ rule }) => rule.endsWith("-dropped")) ? "entry" : "nothing";
}

/** @type {Record<string, string>} */
const files = {};
for (let number = 0; number < Number(options.files); number++) {
  files[`${number}/.pi/agent/models.json`] = modelsFile();
  const mcp = mcpFile();
  // pilot-lint is quiet on purpose about a server that is switched off, or written for pi-mcp-adapter.
  if (!/"(enabled|auth)": false/.test(mcp)) files[`${number}/.pi/agent/mcp.json`] = mcp;
}
writeFiles(scratch, files);
const run = spawnSync(binary, ["--format", "json"], { cwd: scratch, encoding: "utf8", maxBuffer: 1 << 28 });
const findings = Map.groupBy(JSON.parse(run.stdout).findings, (/** @type {Finding} */ { path }) => path);

const lost = { file: 0, entry: 0, nothing: 0 };
let failed = 0;
for (const [path, text] of Object.entries(files)) {
  const real = path.endsWith("models.json") ? await piOnModels(path) : piOnMcp(path);
  const ours = ourVerdict(findings.get(path) ?? []);
  lost[real]++;
  if (real === ours) continue;
  failed++;
  console.log(`pi drops ${real}, but pilot-lint says ${ours}: ${text.replace(/\n */g, " ")}`);
}
console.log(`models.json and mcp.json: ${failed} disagree; pi drops`, lost);
process.exit(failed > 0 ? 1 : 0);
