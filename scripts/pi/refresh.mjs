// Brings the model list up to an installed release of pi, and compares its schema's keys with ours.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { keysOf, readJson, schemaPath } from "../lib/schemas.mjs";

/** @typedef {Record<string, string[]>} Catalog model ids by provider */

const [modules, version] = process.argv.slice(2);

/**
 * @param {Catalog} known
 * @returns {Promise<Catalog>}
 */
async function bundledModels(known) {
  const ai = await import(pathToFileURL(join(modules, "@earendil-works/pi-ai/dist/providers/all.js")).href);
  /** @type {{id: string}[]} */
  const providers = ai.builtinProviders();
  // A provider that one of pi's own extensions registers, such as llama.cpp, is in neither of pi's lists.
  const withoutModels = Object.keys(known).filter((name) => known[name].length === 0);
  const names = [...ai.getBuiltinProviders(), ...providers.map(({ id }) => id), ...withoutModels].sort();
  /** @type {(provider: string) => {id: string}[]} */
  const models = ai.getBuiltinModels;
  return Object.fromEntries(names.map((name) => [name, [...new Set(models(name).map(({ id }) => id))].sort()]));
}

/**
 * The ids of `catalogs` that `current` lacks.
 * @param {Catalog[]} catalogs
 * @param {Catalog} current
 * @returns {Catalog}
 */
function without(catalogs, current) {
  /** @type {Catalog} */
  const rest = {};
  for (const name of catalogs.flatMap(Object.keys).sort()) {
    const ids = new Set(catalogs.flatMap((catalog) => catalog[name] ?? [])).difference(new Set(current[name]));
    if (ids.size) rest[name] = [...ids].sort();
  }
  return rest;
}

/** @param {Catalog} catalog */
const count = (catalog) => Object.values(catalog).flat().length;

/**
 * @param {string} heading
 * @param {Iterable<string>} names
 */
function list(heading, names) {
  console.log(`${heading}:${[...names].map((name) => `\n  ${name}`).join("") || " none"}`);
}

async function refreshModels() {
  const path = schemaPath("models.json");
  const known = readJson(path);
  const providers = await bundledModels(known.providers);
  const retired = without([known.retired, known.providers], providers);
  writeFileSync(path, `${JSON.stringify({ ...known, pi: version, providers, retired }, null, 1)}\n`);
  const added = count(without([providers], known.providers));
  const gone = count(without([known.providers], providers));
  console.log(`schemas/models.json: ${count(providers)} models of pi ${version}; ${added} new, ${gone} newly retired`);
  const left = Object.keys(known.providers).filter((name) => !(name in providers));
  list("Providers that left (record a rename in renamed_providers)", left);
}

/** @param {import("../lib/schemas.mjs").Schema} schema */
function namedKeys(schema) {
  // Items and map values have no name that a user could write or misspell.
  const named = [...keysOf(schema)].filter(({ path }) => !["[]", "*"].includes(path.at(-1) ?? ""));
  return new Map(named.map((key) => [key.path.join(".").replaceAll(".[]", "[]"), key.schema]));
}

function compareKeys() {
  const path = join(modules, "@earendil-works/pi-coding-agent/schemas/settings.schema.json");
  if (!existsSync(path)) return console.log(`pi ${version} ships no schema, so keys were not compared`);
  const theirs = namedKeys(readJson(path));
  const ours = namedKeys(readJson(schemaPath("pi.schema.json")));
  const current = [...ours.keys()].filter((key) => !ours.get(key)?.["x-removed"]);
  list("Keys in pi's schema that schemas/pi.schema.json lacks", new Set(theirs.keys()).difference(ours));
  list("Keys in schemas/pi.schema.json, without x-removed, that pi's lacks", new Set(current).difference(theirs));
}

await refreshModels();
compareKeys();
