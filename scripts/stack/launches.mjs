// Compares `launch` with the model, budget and delivery stages of pi-stack.
import { readJson, schemaPath } from "../lib/schemas.mjs";
import { schemaAt, sometimesUntidy, value } from "./generate.mjs";

/** @typedef {import("../lib/random.mjs").Random} Random */
/** @typedef {import("./bundle.mjs").Stack} Stack */

export const FUNCTIONS = [
  "resolveColonyPilotModelPolicy",
  "resolveColonyPilotBudgetPolicy",
  "resolveColonyPilotDeliveryPolicy",
  "evaluateAntColonyModelPolicy",
  "evaluateAntColonyBudgetPolicy",
  "parseDeliveryModeOverride",
  "requiresApplyToBranch",
];

const CATALOG = readJson(schemaPath("models.json"));
const PROVIDERS = ["openai-codex", "github-copilot", "anthropic"];
const KEY_VARIABLES = { anthropic: "ANTHROPIC_API_KEY", "github-copilot": "COPILOT_GITHUB_TOKEN" };
const ROLES = ["scout", "worker", "soldier", "design", "multimodal", "backend", "review"];
const FIELDS = ROLES.map((role, index) => `${role}${index < 3 ? "" : "Worker"}Model`);
const TRIGGERS = ["planning recovery", "scout burst", "hotfix"];
const GOALS = ["Fix the parser", "Merge it into main", "promote the domain", "fix main.rs", ...TRIGGERS];
const COSTS = [0.004, 0.01, 0.03125, 0.05, 0.125, 0.5, 1.005, 2, 5, 20, 20.001, 60];
const SPARK = "openai-codex/gpt-5.3-codex-spark";

/** @type {(provider: string) => string[]} */
const currentIds = (provider) => CATALOG.providers[provider]?.models.map((/** @type {string[]} */ row) => row[0]) ?? [];

/** Each of pi-stack's messages, with our reason code. `$1` is the role. @type {[RegExp, string][]} */
const REASONS = [
  [/^queen model .*\(not-set\)$/, "current-model-missing"],
  [/^queen model .*\((missing-\w+)\)$/, "$1:queen"],
  [/^queen provider .*/, "role-provider-not-allowed:queen"],
  [/^missing explicit model for role '(\w+)'.*/, "explicit-model-missing:$1"],
  [/^role '(\w+)' has no effective model/, "no-effective-model:$1"],
  [/^role '(\w+)' model must be .*/, "model-ref-not-full:$1"],
  [/^role '(\w+)' model not ready: .*\(invalid-model\)$/, "model-invalid:$1"],
  [/^role '(\w+)' model not ready: .*\((missing-\w+)\)$/, "$2:$1"],
  [/^role '(\w+)' provider .* allowedProviders$/, "provider-not-allowed:$1"],
  [/^role '(\w+)' provider .* allowedProvidersByRole.*/, "role-provider-not-allowed:$1"],
  [/^mixed providers .*/, "mixed-providers"],
  [/.* requires explicit goal trigger.*/, "gate-trigger-missing"],
  [/.* is scout-only.*/, "gate-scout-only"],
  [/^maxCost is required.*/, "max-cost-required"],
  [/.* is below minMaxCostUsd.*/, "max-cost-below-min"],
  [/.* exceeds hardCapUsd.*/, "max-cost-above-cap"],
];

/** @param {string} issue */
function reasonCode(issue) {
  const known = REASONS.find(([pattern]) => pattern.test(issue));
  return known ? issue.replace(...known) : issue;
}

/** A few models, so that the lists and the calls of one case often name the same ones. @param {Random} random */
function someModels(random) {
  const home = random.pick(PROVIDERS);
  return Array.from({ length: 3 }, () => {
    const provider = random.oneIn(4) ? random.pick(PROVIDERS) : home;
    if (random.oneIn(10)) return random.pick([SPARK, `${provider}/${random.pick(CATALOG.retired[provider])}`]);
    if (random.oneIn(15)) return random.pick([`${provider}/not-released`, "gateway/vendor/large"]);
    return `${provider}/${random.pick(currentIds(provider))}`;
  });
}

/** @param {Random} random */
function generate(random) {
  const models = someModels(random);
  const model = () => (random.oneIn(20) ? random.pick(["bare", "a/", "/b", " ", ""]) : random.pick(models));
  const untidyModel = () => sometimesUntidy(random, model());
  const providers = () => random.sample(PROVIDERS, random.below(4)).map((name) => sometimesUntidy(random, name));
  const triggers = () => random.sample(TRIGGERS, random.below(3)).map((text) => sometimesUntidy(random, text));
  const [trigger, cost] = [() => random.pick(TRIGGERS), () => random.pick(COSTS)];
  /** @type {(names: string[], make: () => unknown) => object} */
  const some = (names, make) => Object.fromEntries(random.sample(names, random.below(4)).map((name) => [name, make()]));
  const special = {
    enabled: () => !random.oneIn(4),
    requireExplicitRoleModels: () => random.oneIn(3),
    allowedProviders: providers,
    allowedProvidersByRole: () => some(["queen", ...ROLES], providers),
    roleModels: () => some(ROLES, untidyModel),
    gatedModelGoalTriggers: triggers,
    sparkAllowedGoalTriggers: triggers,
    gatedModelScoutOnlyTrigger: trigger,
    sparkScoutOnlyTrigger: trigger,
    defaultMaxCostUsd: cost,
    minMaxCostUsd: cost,
    hardCapUsd: cost,
  };
  /** @param {string} name */
  const block = (name) => value(random, schemaAt(`colonyPilot.${name}`), special);
  const gate = random.oneIn(3) && { modelGateEnabled: true, sparkGateEnabled: true, gatedModelRefs: [untidyModel()] };
  const colonyPilot = {
    preflight: { enabled: false },
    modelPolicy: { ...block("modelPolicy"), ...gate },
    budgetPolicy: { enabled: random.oneIn(2), ...block("budgetPolicy") },
    deliveryPolicy: block("deliveryPolicy"),
  };
  const payload = {
    goal: sometimesUntidy(random, random.sample(GOALS, 1 + random.below(2)).join(", ")),
    ...some(FIELDS, untidyModel),
    ...(random.oneIn(2) && { maxCost: Math.max(0.01, cost()) }),
    ...(random.oneIn(5) && { deliveryMode: sometimesUntidy(random, random.pick(["apply-to-branch", "report-only"])) }),
  };
  const signedIn = random.oneIn(8) ? random.pick(Object.entries(KEY_VARIABLES)) : undefined;
  return { colonyPilot, payload, session: random.oneIn(15) ? undefined : random.pick(models), signedIn };
}

/**
 * pi's registry. A model that no pi ever had may be the user's own, so it passes, and is added to `unknown`.
 * @param {string | undefined} signedIn the one provider with a credential; by default all have one
 * @param {Set<string>} unknown
 */
function registry(signedIn, unknown) {
  return {
    /** @type {(provider: string, id: string) => object | undefined} */
    find(provider, id) {
      if (currentIds(provider).includes(id)) return { hasCredential: !signedIn || provider === signedIn };
      if (CATALOG.retired[provider]?.includes(id)) return undefined;
      unknown.add(`${provider}/${id}`);
      return { hasCredential: true };
    },
    hasConfiguredAuth: (/** @type {{hasCredential: boolean}} */ model) => model.hasCredential,
  };
}

/**
 * Runs the stages in the order of pi-stack's `tool_call` handler.
 * @param {Stack["functions"]} stack
 * @param {ReturnType<typeof generate>} launch
 * @param {object} models the registry
 */
function verdict(stack, { colonyPilot, payload, session }, models) {
  const [input, goal] = [{ ...payload }, payload.goal.trim()];
  const result = { reasons: /** @type {string[]} */ ([]), effective_models: null, effective_max_cost: null };
  const modelPolicy = stack.resolveColonyPilotModelPolicy(colonyPilot.modelPolicy);
  if (modelPolicy.enabled) {
    const { issues, effectiveModels } = stack.evaluateAntColonyModelPolicy(input, session, models, modelPolicy, goal);
    result.effective_models = JSON.parse(JSON.stringify(effectiveModels));
    if (issues.length > 0) return { ...result, reasons: issues.map(reasonCode) };
  }
  const budgetPolicy = stack.resolveColonyPilotBudgetPolicy(colonyPilot.budgetPolicy);
  if (budgetPolicy.enabled && budgetPolicy.enforceOnAntColonyTool) {
    const { issues, effectiveMaxCostUsd } = stack.evaluateAntColonyBudgetPolicy(input, budgetPolicy);
    result.effective_max_cost = effectiveMaxCostUsd ?? null;
    if (issues.length > 0) return { ...result, reasons: issues.map(reasonCode) };
  }
  const delivery = stack.resolveColonyPilotDeliveryPolicy(colonyPilot.deliveryPolicy);
  const mode = stack.parseDeliveryModeOverride(input) ?? delivery.mode;
  if (delivery.enabled && stack.requiresApplyToBranch(goal) && mode !== "apply-to-branch") {
    result.reasons.push("delivery-mode-conflict");
  }
  return result;
}

/** @type {import("./ask.mjs").Comparison} */
export function compare({ functions }, random, project) {
  const launch = generate(random);
  const { colonyPilot, payload, session, signedIn } = launch;
  const unknown = new Set();
  const expected = verdict(functions, launch, registry(signedIn?.[0], unknown));

  const [defaultProvider, defaultModel] = session?.split("/") ?? [];
  const startsByDefault = !signedIn && currentIds(defaultProvider).includes(defaultModel) && random.oneIn(2);
  const settings = { ...(startsByDefault && { defaultProvider, defaultModel }), piStack: { colonyPilot } };
  const flags = signedIn ? ["--with-user"] : [];
  if (!startsByDefault) flags.push(...(session ? ["--session-model", session] : ["--no-session-model"]));
  const question = { settings, args: ["launch", "-", ...flags], payload, key_variable: signedIn?.[1] };
  const { reasons, effective_models, effective_max_cost, warnings } = project.ask(question);

  const unwarned = [...unknown].filter((model) => !warnings.join().includes(model));
  return {
    question,
    expected,
    actual: { reasons, effective_models, effective_max_cost },
    faults: unwarned.map((model) => `no warning names the unknown model ${model}`),
    seen:
      expected.reasons.length > 0
        ? expected.reasons.map((/** @type {string} */ code) => code.split(":")[0])
        : ["allowed"],
  };
}
