// Generates pi-stack's settings from schemas/: mostly values that work, and some that a person might write by mistake.
import { readJson, schemaPath } from "../lib/schemas.mjs";

/** @typedef {import("../lib/random.mjs").Random} Random */
/** @typedef {import("../lib/schemas.mjs").Schema} Schema */

/** @type {Schema} */
const STACK_SCHEMA = readJson(schemaPath("pi-stack.schema.json")).properties.piStack;
const ODD_VALUES = [null, true, false, "true", "false", "", " ", "7", " 12 ", "text", 0, -1, 0.4, 2.5, 1e9, [], {}];

/** @param {string} dotted a path below `piStack` */
export const schemaAt = (dotted) => dotted.split(".").reduce((block, name) => block.properties[name], STACK_SCHEMA);

/**
 * @param {Random} random
 * @param {string} text
 */
export function sometimesUntidy(random, text) {
  return random.oneIn(12) ? random.pick([text.toUpperCase(), ` ${text} `]) : text;
}

/**
 * @param {Random} random
 * @param {Schema} schema
 */
function number(random, schema) {
  const landmarks = [schema.default, schema.minimum, schema.maximum, schema.exclusiveMinimum, 10, 50];
  const near = random.pick(landmarks.filter((landmark) => typeof landmark === "number"));
  return random.pick([near, near, near + 1, near - 1, near * 2, near / 2, near + 0.6]);
}

/**
 * @param {Random} random
 * @param {Schema} schema
 * @param {Record<string, () => unknown>} [special] makes the values of the keys that need realistic ones
 * @returns {any}
 */
export function value(random, schema, special = {}) {
  if (schema.properties) return block(random, schema, special);
  if (schema.enum) {
    const choice = random.pick(schema.enum);
    return typeof choice === "string" ? sometimesUntidy(random, choice) : choice;
  }
  switch (random.pick([schema.type].flat())) {
    case "boolean":
      return random.oneIn(2);
    case "number":
    case "integer":
      return number(random, schema);
    case "array":
      return Array.from({ length: random.below(4) }, () => value(random, schema.items ?? {}, special));
    case "object":
      return {};
    default:
      return sometimesUntidy(random, random.pick(["alpha", "beta", "two words", "../out", "/top", "a\\b"]));
  }
}

/**
 * @param {Random} random
 * @param {Schema} schema
 * @param {Record<string, () => unknown>} special
 */
function block(random, schema, special) {
  /** @type {Record<string, unknown>} */
  const members = {};
  for (const [name, child] of Object.entries(schema.properties)) {
    if (!random.oneIn(3)) continue;
    if (random.oneIn(8)) members[name] = random.pick(ODD_VALUES);
    else members[name] = special[name] ? special[name]() : value(random, child, special);
  }
  return members;
}
