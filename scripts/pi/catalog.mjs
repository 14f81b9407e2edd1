// Reads the providers and models that a release of pi bundles, and writes them in the form of schemas/models.json.
import { join } from "node:path";
import { pathToFileURL } from "node:url";

/**
 * Id, display name, context window, prices (input, output, cache read, cache write) and thinking levels.
 * @typedef {[string, string, number, number[], string]} Row
 */
/**
 * @typedef {{default_model?: string, oauth: boolean, api_key: boolean, credentials: string[], models: Row[],
 *   other_models?: string[], needs_base_url?: boolean}} Provider
 */

/**
 * The smallest sets of variables that give a provider a credential. pi has no list of them, so this offers the
 * provider what it asks for, one name at a time. `file:PATH` stands for a file that must exist.
 * @param {any} auth
 */
async function credentialsOf(auth) {
  /** @type {Set<string>[]} */
  const enough = [];
  const offers = [/** @type {Set<string>} */ (new Set())];
  for (const offer of offers) {
    if (enough.some((smaller) => smaller.isSubsetOf(offer))) continue;
    /** @type {Set<string>} */
    const asked = new Set();
    /** @param {string} name */
    const has = (name) => asked.add(name) && offer.has(name);
    const ctx = {
      env: async (/** @type {string} */ name) => (has(name) ? `$${name}` : undefined),
      fileExists: async (/** @type {string} */ path) => has(`file:${path}`),
    };
    if (await auth.resolve({ ctx, signal: new AbortController().signal })) enough.push(offer);
    else offers.push(...[...asked.difference(offer)].map((name) => new Set([...offer, name])));
  }
  return enough.map((names) => [...names].join(" "));
}

/**
 * @param {string} modules the node_modules directory that holds pi
 * @param {string} home an empty directory, so that no user's models.json is read
 */
export async function readCatalog(modules, home) {
  /** @param {string} file */
  const load = (file) => import(pathToFileURL(join(modules, "@earendil-works", file)).href);
  const { ModelRuntime } = await load("pi-coding-agent/dist/index.js");
  const { defaultModelPerProvider } = await load("pi-coding-agent/dist/core/model-resolver.js");
  const { getSupportedThinkingLevels } = await load("pi-ai/dist/models.js");
  const { getBuiltinModelDataGeneratedAt } = await load("pi-ai/dist/providers/all.js");
  const files = { authPath: join(home, "auth.json"), modelsPath: null };
  const runtime = await ModelRuntime.create({ ...files, refreshOnCreate: false });

  /** @type {(model: any) => Row} */
  const row = (model) => {
    const { input, output, cacheRead, cacheWrite } = model.cost;
    const levels = model.reasoning ? getSupportedThinkingLevels(model).join(" ") : "";
    return [model.id, model.name, model.contextWindow, [input, output, cacheRead, cacheWrite], levels];
  };
  /** @type {Record<string, Provider>} */
  const providers = {};
  for (const provider of runtime.getProviders()) {
    const { id, auth } = provider;
    /** @type {any[]} */
    const all = provider.getAllModels?.() ?? provider.getModels();
    const others = all.filter(({ type }) => type && type !== "chat").map((model) => `${model.type} ${model.id}`);
    providers[id] = {
      default_model: defaultModelPerProvider[id],
      oauth: Boolean(auth.oauth),
      api_key: Boolean(auth.apiKey),
      credentials: auth.apiKey ? await credentialsOf(auth.apiKey) : [],
      needs_base_url: all.some(({ baseUrl }) => !baseUrl) || undefined,
      models: runtime.getModels(id).map(row),
      other_models: others.length > 0 ? others : undefined,
    };
  }
  const fallback_order = Object.keys(defaultModelPerProvider);
  return { generated_at: getBuiltinModelDataGeneratedAt(), fallback_order, providers };
}

/**
 * JSON with one line for each model, so that a new price changes one line.
 * @param {object} catalog
 */
export function formatCatalog(catalog) {
  const row = /^( {4})(\[\n.*?\n {4}\])/gms;
  const indented = JSON.stringify(catalog, null, 1);
  return `${indented.replace(row, (_, indent, list) => indent + JSON.stringify(JSON.parse(list)))}\n`;
}
