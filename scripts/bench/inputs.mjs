// Seeded projects to time: a pi-stack team's 7 KB file, a typical small one, and very large ones.
import { keysOf, put, readJson, schemaPath } from "../lib/schemas.mjs";

/** @typedef {import("../lib/random.mjs").Random} Random */
/** @typedef {Record<string, string>} Project contents by path */

export const SETTINGS = ".pi/settings.json";
const TEAM_FILE_BYTES = 7000;
const PROVIDERS = ["anthropic", "github-copilot", "openai", "openai-codex"];
const WORDS = "audit brief cache docs edit focus graph index lint notes plan query review search trace web".split(" ");

/** @type {Record<string, import("../pi/catalog.mjs").Provider>} */
const CATALOG = readJson(schemaPath("models.json")).providers;
const STACK_KEYS = [...keysOf(readJson(schemaPath("pi-stack.schema.json")))].filter(
  ({ path, schema }) =>
    "default" in schema &&
    !schema["x-replaced-by"] &&
    !schema["x-alias-of"] &&
    !path.includes("*") &&
    !path.includes("[]"),
);

/** @param {unknown} value */
const print = (value) => `${JSON.stringify(value, null, 2)}\n`;

/**
 * @param {Random} random
 * @param {number} count
 */
const names = (random, count) => random.sample(WORDS, count).map((word) => `${word}-${random.pick(WORDS)}`);

/**
 * @param {Random} random
 * @param {string} name
 */
function remoteSource(random, name) {
  const version = `${random.below(4)}.${random.below(30)}.${random.below(10)}`;
  const owner = random.pick(WORDS);
  const forms = [`npm:pi-${name}@`, `npm:@${owner}/${name}@`, `git:example.com/${owner}/${name}@v`];
  return random.pick(forms) + version;
}

/** @param {Random} random */
function sessionModel(random) {
  const defaultProvider = random.pick(PROVIDERS);
  return { defaultProvider, defaultModel: random.pick(CATALOG[defaultProvider].models)[0] };
}

/**
 * The keys that a team decides for itself.
 * @param {Random} random
 * @param {string} provider
 */
function teamPolicy(random, provider) {
  const model = () => `${provider}/${random.pick(CATALOG[provider].models)[0]}`;
  const budget = () => ({
    owner: names(random, 1)[0],
    period: "monthly",
    monthlyQuotaTokens: (1 + random.below(900)) * 1e6,
    monthlyQuotaCostUsd: 20 + random.below(500),
    warnPct: 60 + random.below(25),
    hardPct: 90 + random.below(11),
  });
  const others = random.sample(PROVIDERS, 2);
  return {
    monitorProviderPatch: { classifierModelByProvider: { [provider]: model() } },
    colonyPilot: {
      modelPolicy: { allowedProviders: [provider], roleModels: { scout: model(), worker: model(), soldier: model() } },
      budgetPolicy: {
        enabled: true,
        defaultMaxCostUsd: (1 + random.below(12)) / 4,
        hardCapUsd: 5 + random.below(60),
        enforceProviderBudgetBlock: true,
      },
      deliveryPolicy: { enabled: true, mode: random.pick(["report-only", "patch-artifact"]) },
    },
    quotaVisibility: { providerBudgets: Object.fromEntries([provider, ...others].map((name) => [name, budget()])) },
    customFooter: { contextPressure: { byProviderModel: { [model()]: { warningPct: 50, errorPct: 80 } } } },
  };
}

/**
 * A valid project with local and filtered packages, a colony policy, and about a hundred more `piStack` keys.
 * @param {Random} random
 * @returns {Project}
 */
export function teamProject(random) {
  const [main, ...others] = names(random, 4 + random.below(3));
  const extensions = () => names(random, 12 + random.below(5)).map((name) => `extensions/${name}.ts`);
  const own = extensions();
  const files = Object.fromEntries([
    ...[main, ...others].map((name) => [`packages/${name}/package.json`, print({ name, pi: { skills: [] } })]),
    ...own.map((path) => [`packages/${main}/${path}`, "export default function () {}\n"]),
  ]);
  const [filtered, ...plain] = names(random, 3).map((name) => remoteSource(random, name));
  const packages = [
    { source: `../packages/${main}`, extensions: own.map((path) => `!${path}`) },
    ...others.map((name) => `../packages/${name}`),
    ...plain,
    { source: filtered, extensions: extensions().map((path) => `!${path}`), skills: [], themes: [] },
  ];
  const session = sessionModel(random);
  let settings = { ...session, packages, piStack: teamPolicy(random, session.defaultProvider) };
  for (const { path, schema } of random.sample(STACK_KEYS, STACK_KEYS.length)) {
    if (print(settings).length >= TEAM_FILE_BYTES) break;
    const written = path.reduce((/** @type {any} */ at, name) => at?.[name], settings);
    settings = put(settings, path, written ?? schema.default);
  }
  return { ...files, [SETTINGS]: print(settings) };
}

/**
 * A team's project whose packages all come from elsewhere, so that there is one file to read, as for a validator.
 * @param {Random} random
 * @returns {Project}
 */
export function remoteProject(random) {
  return { [SETTINGS]: teamProject(random)[SETTINGS].replaceAll('"../packages/', '"npm:@example/') };
}

/**
 * A valid project of a few hundred bytes.
 * @param {Random} random
 * @returns {Project}
 */
export function smallProject(random) {
  const parts = [
    sessionModel(random),
    { packages: names(random, 2 + random.below(5)).map((name) => remoteSource(random, name)) },
    { defaultThinkingLevel: random.pick(["low", "medium", "high"]), theme: random.pick(["dark", "light"]) },
    { compaction: { enabled: true, reserveTokens: 1024 * (8 + random.below(24)) } },
    { retry: { enabled: true, maxRetries: 1 + random.below(5) } },
    { skills: ["../skills"] },
  ];
  const settings = Object.assign({}, ...random.sample(parts, 2 + random.below(5)));
  return { ...(settings.skills && { "skills/notes/SKILL.md": "# Notes\n" }), [SETTINGS]: print(settings) };
}

/**
 * A user's files in a dotfiles repository. The settings come first.
 * @param {Random} random
 * @returns {Project}
 */
export function agentDirectory(random) {
  /** @param {string} id */
  const model = (id) => ({ id, name: id, reasoning: true, contextWindow: 1000 * (32 + random.below(200)) });
  /** @param {string} name */
  const provider = (name) => ({
    baseUrl: `https://${name}.example.com/v1`,
    api: "openai-completions",
    apiKey: "$GATEWAY_KEY",
    models: names(random, 10).map(model),
  });
  /** @param {string} name */
  const server = (name) => ({ command: "npx", args: ["--yes", `@example/${name}`], env: { LOG_LEVEL: "info" } });
  /** @param {number} count @param {(name: string) => object} entry */
  const byName = (count, entry) => Object.fromEntries(names(random, count).map((name) => [name, entry(name)]));
  return {
    ".pi/agent/settings.json": smallProject(random)[SETTINGS],
    ".pi/agent/models.json": print({ providers: byName(4, provider) }),
    ".pi/agent/mcp.json": print({ mcpServers: byName(12, server) }),
  };
}

/**
 * A team's project with distinct packages added until its file has about `bytes`.
 * @param {Random} random
 * @param {number} bytes
 * @returns {Project}
 */
export function hugeProject(random, bytes) {
  const project = teamProject(random);
  const settings = JSON.parse(project[SETTINGS]);
  for (let size = 0; size < bytes; ) {
    const source = remoteSource(random, `${random.pick(WORDS)}-${settings.packages.length}`);
    settings.packages.push(source);
    size += `    "${source}",\n`.length;
  }
  return { ...project, [SETTINGS]: print(settings) };
}

/**
 * `project` with this many mistakes that `--fix` can fix: package entries written twice.
 * @param {Random} random
 * @param {Project} project
 * @param {number} count
 * @returns {Project}
 */
export function withMistakes(random, project, count) {
  const settings = JSON.parse(project[SETTINGS]);
  for (let index = 0; index < count; index++) {
    const source = remoteSource(random, `again-${index}`);
    settings.packages.push(source, source);
  }
  return { ...project, [SETTINGS]: print(settings) };
}
