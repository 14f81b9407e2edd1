// Brings the model list up to an installed release of pi, and compares its schema's keys with ours.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchDirectory } from "../lib/files.mjs";
import { keysOf, readJson, schemaPath } from "../lib/schemas.mjs";
import { formatCatalog, readCatalog } from "./catalog.mjs";

/** @typedef {Record<string, string[]>} Catalog model ids by provider */

const [modules, version] = process.argv.slice(2);

/**
 * @param {Record<string, import("./catalog.mjs").Provider>} providers
 * @returns {Catalog}
 */
function idsOf(providers) {
  return Object.fromEntries(Object.entries(providers).map(([name, { models }]) => [name, models.map(([id]) => id)]));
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
  const { providers, ...facts } = await readCatalog(modules, scratchDirectory());
  // A provider that one of pi's own extensions registers, such as llama.cpp, is not in pi's list.
  for (const [name, provider] of Object.entries(known.providers)) {
    if (provider.models.length === 0) providers[name] ??= provider;
  }
  const [before, after] = [idsOf(known.providers), idsOf(providers)];
  const retired = without([known.retired, before], after);
  writeFileSync(path, formatCatalog({ ...known, pi: version, ...facts, providers, retired }));
  const added = count(without([after], before));
  const gone = count(without([before], after));
  console.log(`schemas/models.json: ${count(after)} models of pi ${version}; ${added} new, ${gone} newly retired`);
  const left = Object.keys(before).filter((name) => !(name in after));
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
