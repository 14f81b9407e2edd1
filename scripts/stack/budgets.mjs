// Compares the provider budgets that `show` lists with the states that pi-stack gives them for made-up usage.
import { schemaAt, sometimesUntidy, value } from "./generate.mjs";

/** @typedef {import("../lib/random.mjs").Random} Random */
/** @typedef {Record<string, any>} Budget a budget as `show` prints it, or a status of pi-stack */
/** @typedef {{provider: string, model: string, account?: string, requests: number}} Usage */

export const FUNCTIONS = ["parseQuotaVisibilityBudgetSettings", "buildProviderBudgetStatuses"];

const PROVIDERS = ["openai-codex", "github-copilot"];
const MODELS = ["gpt-6-sol", "gpt-6-luna", "claude-haiku-5.5", "o3-mini", "grok-code-fast-1"];
const ACCOUNTS = [undefined, "work"];
/** Our name for each unit, and pi-stack's. */
const UNITS = Object.entries({ dollars: "CostUsd", tokens: "Tokens", requests: "Requests" });

/** @param {Random} random */
function generate(random) {
  const schema = schemaAt("quotaVisibility.providerBudgets").additionalProperties;
  const special = {
    model: () => sometimesUntidy(random, random.pick(MODELS)),
    warnPct: () => random.pick([50, 80, 100, 120]),
    hardPct: () => random.pick([60, 90, 100, 150]),
  };
  /** @type {Record<string, unknown>} */
  const providerBudgets = {};
  for (let count = 1 + random.below(3); count > 0; count--) {
    const name = random.pick(PROVIDERS) + random.pick(["", "", "", "/", "/work", `/${random.pick(MODELS)}`]);
    const members = random.sample(Object.entries(value(random, schema, special)), random.below(7));
    // Only this provider has the model, so for any other the name would be that of an account.
    const realName = name.includes("/grok") ? name.replace("openai-codex", "github-copilot") : name;
    providerBudgets[sometimesUntidy(random, realName)] = random.oneIn(30)
      ? random.pick([null, 5, []])
      : Object.fromEntries(members);
  }
  const totals = ["weekly", "monthly"].flatMap((period) => UNITS.map(([, unit]) => `${period}Quota${unit}`));
  const amounts = random.sample(totals, random.below(7)).map((name) => [name, random.pick([40, 300, "1000", 0])]);
  return { ...Object.fromEntries(amounts), providerBudgets };
}

/**
 * One message for each provider, model and account, sent just now.
 * @param {string[]} models
 * @param {() => number} amount
 * @returns {Usage[]}
 */
function usage(models, amount) {
  const senders = PROVIDERS.flatMap((provider) =>
    models.flatMap((model) => ACCOUNTS.map((account) => ({ provider, model, account }))),
  );
  const timestampMs = Date.now();
  return senders.map((sender) => ({ ...sender, timestampMs, costUsd: amount(), tokens: amount(), requests: amount() }));
}

/** @type {(budget: Budget) => string} */
const subject = ({ provider, model, account }) => [provider, model ?? account].filter(Boolean).join("/");

/**
 * pi-stack's answer in the fields of `show`.
 * @param {Budget} unused the status with no usage
 * @param {Budget} exhausted the status with far more usage than any limit
 */
function asShown(unused, exhausted) {
  const limits = UNITS.map(([ours, theirs]) => [ours, unused[`period${theirs}Cap`] ?? null]);
  return {
    model: unused.model ?? null,
    account: unused.account ?? null,
    period: unused.period,
    ...Object.fromEntries(limits),
    requests_of_remainder: unused.periodRequestsCap !== exhausted.periodRequestsCap,
    block_percent: unused.hardPct,
    enforced: exhausted.state === "blocked",
  };
}

/**
 * Where pi-stack's status for some usage is not the one that follows from what `show` says.
 * @param {Budget} shown
 * @param {Budget} status
 * @param {Usage[]} messages
 * @param {Record<string, unknown>} totals
 */
function stateFaults(shown, status, messages, totals) {
  const counted = messages.filter(
    ({ provider, model, account }) =>
      provider === shown.provider && model === (shown.model ?? model) && account === (shown.account ?? account),
  );
  const requests = messages.reduce((sum, message) => sum + message.requests, 0);
  const remainder = Math.max(0, 1 - requests / Number(totals[`${shown.period}QuotaRequests`]));
  const blocks = UNITS.some(([ours, theirs]) => {
    const projected = status[`projected${theirs}EndOfPeriod`];
    if (shown[ours] === null || projected === 0) return false;
    const limit = shown[ours] * (ours === "requests" && shown.requests_of_remainder ? remainder : 1);
    return (limit === 0 ? 100 : (projected / limit) * 100) >= shown.block_percent;
  });
  const faults = [];
  if (counted.length !== status.observedMessages) {
    faults.push(`${shown.name} counts ${status.observedMessages} messages, not ${counted.length}`);
  }
  if (blocks !== (status.state === "blocked")) faults.push(`${shown.name} is in the state "${status.state}"`);
  return faults;
}

/** @type {import("./ask.mjs").Comparison} */
export function compare({ functions }, random, project) {
  const quotaVisibility = generate(random);
  const guardrailsCore = { providerBudgetGovernor: { enabled: true } };
  const question = { settings: { piStack: { guardrailsCore, quotaVisibility } }, args: ["show"] };
  /** @type {Budget[]} */
  const shown = project.ask(question).provider_budgets;

  const parameters = { days: 31, ...functions.parseQuotaVisibilityBudgetSettings(project.directory) };
  /** @type {(messages: Usage[]) => Budget[]} */
  const statuses = (messages) => functions.buildProviderBudgetStatuses(messages, parameters).budgets;
  const scale = random.pick([0.001, 0.01, 0.1, 1]);
  const unused = statuses([]);
  const models = [...new Set([...MODELS, ...unused.flatMap((status) => status.model ?? [])])];
  const messages = usage(models, () => (1 + random.below(997)) * 0.0031 * scale);
  const [used, exhausted] = [messages, usage(models, () => 1e12)].map(statuses);

  const expected = Object.fromEntries(unused.map((status, at) => [subject(status), asShown(status, exhausted[at])]));
  const actual = Object.fromEntries(shown.map(({ name, provider, ...rest }) => [subject({ provider, ...rest }), rest]));
  const faults = used.flatMap((status) => {
    const budget = shown.find((budget) => subject(budget) === subject(status));
    return budget ? stateFaults(budget, status, messages, quotaVisibility) : [];
  });
  return { question, expected, actual, faults, seen: used.map((status) => status.state) };
}
