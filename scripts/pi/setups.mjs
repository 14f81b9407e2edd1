// Seeded set-ups: a user's agent directory, a project and an environment, which together decide what pi starts.
import { readJson, schemaPath } from "../lib/schemas.mjs";

/** @typedef {import("../lib/random.mjs").Random} Random */
/**
 * Files by path. `PROJECT_DIR` and `PARENT_DIR` in a text stand for the project's directory and the one above it.
 * @typedef {{home: Record<string, string>, project: Record<string, string>, env: Record<string, string>}} Setup
 */
/** @typedef {{provider: string, id: string, name: string}} Model */

const CATALOG = readJson(schemaPath("models.json"));
/** @type {Record<string, import("./catalog.mjs").Provider>} */
const BUILT_IN = CATALOG.providers;
/** An open-ended provider asks a server for its models, which an offline pi cannot do. */
const PROVIDERS = Object.keys(BUILT_IN).filter(
  (name) => BUILT_IN[name].models.length > 0 && !CATALOG.open_ended_providers.includes(name),
);
const COMMON_PROVIDERS = ["anthropic", "openai", "openai-codex", "github-copilot", "google", "openrouter"];
const CUSTOM_PROVIDERS = ["local", "team/proxy", "Gateway"];
const CUSTOM_IDS = ["small", "Small", "org/big:8b", "coder[1m]", "coder_2", "coder-2", "coder-20260101", "gpt-6-sol"];
const LEVELS = ["off", "minimal", "low", "medium", "high", "xhigh", "max"];
const ODD_LEVELS = ["High", "", null, 3];
/** pi runs a `!command` of models.json only for a request. */
const API_KEYS = ["none", "none", "$OWN_KEY", `Bearer \${OWN_KEY}`, "$$OWN_KEY", "!false", undefined];
/** These are addresses, and no set-up should name a host. */
const NOT_GENERATED = /_URI\b|file:/;

/**
 * @param {Random} random
 * @param {number} most
 * @template T
 * @param {() => T} make
 */
const some = (random, most, make) => Array.from({ length: 1 + random.below(most) }, make);

/**
 * An object with each of these members at a chance of one in `times`.
 * @param {Random} random
 * @param {number} times
 * @param {Record<string, unknown>} members
 */
const partOf = (random, times, members) =>
  Object.fromEntries(Object.entries(members).filter(() => random.oneIn(times)));

/** @param {Random} random */
function modelFields(random) {
  const mapped = random.sample(LEVELS, 3).map((level) => [level, random.pick([level, null])]);
  return partOf(random, 2, {
    name: random.pick(["Little One", "Big Coder (preview)", "Sonnet at home"]),
    reasoning: !random.oneIn(4),
    thinkingLevelMap: Object.fromEntries(mapped),
  });
}

/**
 * One member of `providers`.
 * @param {Random} random
 * @param {string} provider
 * @param {string[]} bundledIds
 */
function providerEntry(random, provider, bundledIds) {
  const ids = [...CUSTOM_IDS, ...bundledIds];
  const models = some(random, 4, () => ({ id: random.pick(ids), ...modelFields(random) }));
  const overridden = random.pick([...models.map(({ id }) => id), ...bundledIds]);
  const modelOverrides = { [overridden]: modelFields(random) };
  const server = { baseUrl: "https://models.invalid/v1", api: "openai-completions" };
  const apiKey = random.pick(API_KEYS);
  if (provider in BUILT_IN) return partOf(random, 2, { ...server, apiKey, models, modelOverrides });
  return { ...(random.oneIn(10) ? {} : server), apiKey, models, ...partOf(random, 3, { modelOverrides }) };
}

/**
 * @param {Random} random
 * @param {Model} model
 */
function pattern(random, { provider, id, name }) {
  const start = random.below(id.length);
  const part = id.slice(start, start + 2 + random.below(8));
  const full = `${provider}/${id}`;
  const plain = [full, full, id, name, part, `${provider}/${part}`, full.toUpperCase(), ` ${provider} / ${id} `];
  const globs = [`${provider}/*`, `${provider}/**`, `*${part}*`, `**/${id}`, `${id.slice(0, start)}*`, "*", "**"];
  const odd = [
    `!${provider}/*`,
    `!${full}`,
    `{${provider},none}/*`,
    `${full.slice(0, -1)}?`,
    `*/@(${part.replaceAll(/[^\w.-]/g, "?")}|none)*`,
  ];
  const text = random.pick(random.pick([plain, plain, plain, globs, globs, [...odd, "", provider, "no-such-model"]]));
  return text + random.pick(["", "", "", `:${random.pick(LEVELS)}`, random.pick([":loud", ":high:low", ":low:loud"])]);
}

/**
 * @param {Random} random
 * @param {Model[]} models
 */
function settings(random, models) {
  const level = () => random.pick(random.oneIn(8) ? ODD_LEVELS : LEVELS);
  const { provider, id } = random.pick(models);
  const wrongIds = [`${provider}/${id}`, id.toUpperCase(), `${id}:high`, CATALOG.retired[provider]?.[0], "", null];
  const pair = { defaultProvider: provider, defaultModel: random.oneIn(6) ? random.pick(wrongIds) : id };
  const patterns = some(random, 3, () => pattern(random, random.pick(models)));
  const perModel = random.sample(models, 4).map((model) => [`${model.provider}/${model.id}`, level()]);
  return {
    ...(random.oneIn(3) ? partOf(random, 2, pair) : pair),
    ...partOf(random, 2, {
      enabledModels: random.oneIn(12) ? random.pick([[], null, {}, id]) : patterns,
      defaultThinkingLevel: level(),
      modelThinkingLevels: random.oneIn(12) ? null : Object.fromEntries(perModel),
    }),
  };
}

/**
 * An entry of auth.json. A sign-in never expires, so pi has no reason to renew it.
 * @param {Random} random
 * @param {string[]} ids
 */
function storedCredential(random, ids) {
  const signIn = { type: "oauth", access: "dummy", refresh: "dummy", expires: Number.MAX_SAFE_INTEGER };
  return random.pick([
    signIn,
    { ...signIn, availableModelIds: ids },
    { type: "api_key", key: "dummy" },
    { type: "api_key", key: "dummy" },
    { type: "api_key", key: "$OWN_KEY", ...partOf(random, 2, { env: { OWN_KEY: "dummy" } }) },
    { type: "api_key" },
  ]);
}

/**
 * @param {Random} random
 * @param {string[]} providers
 */
function environment(random, providers) {
  const names = random.oneIn(2) ? ["OWN_KEY"] : [];
  for (const provider of providers) {
    const sets = BUILT_IN[provider].credentials.filter((set) => !NOT_GENERATED.test(set));
    if (sets.length > 0 && !random.oneIn(4)) names.push(...random.pick(sets).split(" "));
  }
  return Object.fromEntries(names.map((name) => [name, random.oneIn(15) ? "" : "dummy"]));
}

/**
 * A models-store.json with one new model, which is older or newer than the catalog that pi bundles.
 * @param {Random} random
 * @param {Model} model
 */
function downloadedCatalog(random, { provider, id, name }) {
  const cost = { input: 1, output: 2, cacheRead: 0, cacheWrite: 0 };
  const server = { api: "openai-completions", baseUrl: "https://models.invalid/v1" };
  const limits = { input: ["text"], contextWindow: 200000, maxTokens: 8000 };
  const models = [{ provider, id, name, reasoning: false, cost, ...server, ...limits, ...modelFields(random) }];
  return {
    [provider]: { models, checkedAt: 0, lastModified: CATALOG.generated_at + random.pick([1000, 1000, -1000]) },
  };
}

/**
 * @param {Random} random
 * @returns {Setup}
 */
export function setup(random) {
  const builtIn = [...new Set(some(random, 4, () => random.pick(random.oneIn(2) ? COMMON_PROVIDERS : PROVIDERS)))];
  /** @type {Model[]} */
  const models = builtIn.flatMap((provider) =>
    random.sample(BUILT_IN[provider].models, 2).map(([id, name]) => ({ provider, id, name })),
  );
  /** @param {string} provider */
  const idsOf = (provider) => models.filter((model) => model.provider === provider).map(({ id }) => id);
  /** @type {Record<string, string>} */
  const home = {};
  /** @param {string} name @param {unknown} value */
  const write = (name, value) => {
    const text = JSON.stringify(value);
    home[`.pi/agent/${name}`] = random.oneIn(25) ? random.pick([`${text.slice(0, -1)},}`, `\ufeff${text}`]) : text;
  };

  const configured = random.oneIn(3) ? [] : random.sample([...CUSTOM_PROVIDERS, ...builtIn], 1 + random.below(3));
  const entries = configured.map((name) => ({ name, entry: providerEntry(random, name, idsOf(name)) }));
  for (const { name, entry } of entries) {
    const defined = /** @type {{id: string, name?: string}[]} */ (entry.models ?? []);
    models.push(...defined.map((model) => ({ provider: name, id: model.id, name: model.name ?? model.id })));
  }
  if (entries.length > 0) {
    const invalid = random.oneIn(15) ? { invalid: { apiKey: "" } } : {};
    write("models.json", {
      providers: { ...Object.fromEntries(entries.map(({ name, entry }) => [name, entry])), ...invalid },
    });
  }
  if (random.oneIn(2)) {
    const signedIn = random.sample([...builtIn, ...configured], 2);
    write("auth.json", Object.fromEntries(signedIn.map((name) => [name, storedCredential(random, idsOf(name))])));
  }
  if (random.oneIn(6)) {
    const model = { provider: builtIn[0], id: "next-9", name: "Next 9" };
    models.push(model);
    write("models-store.json", downloadedCatalog(random, model));
  }
  if (random.oneIn(3)) {
    const decision = () => random.pick([true, true, false, null]);
    write("trust.json", partOf(random, 2, { PROJECT_DIR: decision(), PARENT_DIR: decision(), "/elsewhere": true }));
  }
  const defaultProjectTrust = random.pick(["always", "always", "always", "never", "ask", undefined]);
  write("settings.json", { ...settings(random, models), defaultProjectTrust });

  /** @type {Record<string, string>} */
  const project = {};
  if (!random.oneIn(4)) project[".pi/settings.json"] = JSON.stringify(settings(random, models));
  return { home, project, env: environment(random, builtIn) };
}
