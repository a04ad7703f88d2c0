// Tries a recall, and says what was and was not searched.

import { get, mem } from "../lib/api.js";
import { h, name } from "../lib/dom.js";
import { count, title } from "../lib/format.js";
import { keepValues, kept } from "../lib/kept.js";
import { announce } from "../ui/feedback.js";
import { button, field, input, searchForm, select } from "../ui/forms.js";
import { region } from "../ui/loading.js";
import { foldedOptions } from "../ui/options.js";
import { card, emptyState, heading, notice } from "../ui/parts.js";
import { noteBody, noteFoot } from "./note-card.js";
import { TYPES } from "./note-edit.js";
import { poolChoices } from "./recall-pools.js";
import { FACTORS, score } from "./recall-score.js";

// The most that the API searches at once.
const MOST_POOLS = 20;

function results(reply, pools, refresh) {
  const scale = Math.max(1, ...reply.results.map((note) => note.score + note.explain.demotion));
  const poolOf = (note) => pools.find(({ id }) => id === note.pool_id);
  const cards = reply.results.map((note) =>
    card(
      note.id,
      h(
        "div.result",
        null,
        h("div.stack", null, noteBody(note), noteFoot(note, poolOf(note), refresh)),
        score(note, reply.weights, scale),
      ),
    ),
  );
  return [
    reply.truncated && notice("warn", "These are the best results that fit in one reply."),
    h(
      "p.muted",
      null,
      `${count(reply.count, "note")}, best first. Each part of a score is a factor from 0 to 1, times its weight.`,
    ),
    h("ol.cards", null, cards),
  ];
}

function nothingFound(type, unsearched, ...actions) {
  const limits = [
    type && `Only notes of the type ${title(type)} were searched.`,
    unsearched > 0 && `${count(unsearched, "pool")} of this agent's ${unsearched > 1 ? "were" : "was"} not searched.`,
  ].filter(Boolean);
  const text = limits.join(" ") || "No note is close enough in words or meaning. Try other words.";
  return emptyState("recall", "Nothing relevant", text, ...actions);
}

const lostPool = (label) =>
  notice("warn", "The pool ", name(label), " was not searched: it was deleted, or you are no longer a member.");

/** @returns {HTMLElement} */
export function recallView() {
  const query = input({
    type: "search",
    required: true,
    maxlength: 2000,
    placeholder: "What would the agent want to remember?",
  });
  const [type, preset] = [select([["", "Any type"], ...TYPES]), select(["efficient", "accuracy"])];
  const weights = FACTORS.map(() => input({ type: "number", min: 0, max: 1, step: "any", placeholder: "Auto" }));
  keepValues("recall", [query, type, preset, ...weights]);
  const state = kept("recall");
  const chosen = (state.chosen ??= new Map());
  const choices = poolChoices(chosen);

  async function search(isLatest) {
    const { asked, wanted } = state;
    const pools = await choices.read();
    const lost = [...wanted].filter(([id]) => !pools.some((pool) => pool.id === id));
    const searched = pools.filter(({ id }) => wanted.has(id)).map((pool) => pool.name);
    for (const [id] of lost) chosen.delete(id);
    options.update();
    const reply = await get(mem`/recall`, { ...asked, pool: searched, explain: true, touch: false });
    if (isLatest()) announce(`${count(reply.count, "note")} found.`);
    function widen() {
      for (const pool of pools) chosen.set(pool.id, pool.name);
      choices.draw();
      recall(asked.q);
    }
    const unsearched = pools.length - searched.length;
    const remedies = [
      asked.type && button("Search every type", () => ((type.value = ""), recall(asked.q))),
      unsearched > 0 && pools.length <= MOST_POOLS && button("Search every pool", widen),
    ];
    return [
      lost.map(([, label]) => lostPool(label)),
      (reply.warnings ?? []).map((text) => notice("warn", text)),
      reply.count ? results(reply, pools, found.refresh) : nothingFound(asked.type, unsearched, remedies),
    ];
  }
  const invitation = emptyState(
    "recall",
    "Try a recall",
    "You get the notes that the agent would get, in the same order. Looking here does not count as a recall.",
  );
  const found = region(search, state.asked ? null : invitation);
  function recall(q) {
    state.asked = { q, type: type.value, preset: preset.value };
    FACTORS.forEach(({ parameter }, place) => (state.asked[parameter] = weights[place].value));
    state.wanted = new Map(chosen);
    options.update();
    found.load();
  }

  const tuning = h(
    "div.row",
    null,
    FACTORS.map(({ label }, place) => field(`${label} weight`, weights[place])),
    field("Type", type),
    field("Preset", preset),
  );
  const options = foldedOptions({
    label: "Weights, filters and pools",
    body: () => [tuning, region(() => choices.read().then(() => choices.element))],
    inEffect: () => [
      FACTORS.map(({ label }, place) => weights[place].value && `${label} weight ${weights[place].value}`),
      type.value && `Only the type ${title(type.value)}`,
      preset.selectedIndex > 0 && `Preset ${title(preset.value)}`,
      [...chosen.values()].map((label) => h("span", null, "Pool ", name(label))),
    ].flat(),
    clear() {
      for (const control of [type, ...weights]) control.value = "";
      preset.selectedIndex = 0;
      chosen.clear();
      choices.draw();
      if (state.asked) recall(state.asked.q);
    },
  });
  return h(
    "div.view",
    null,
    heading("Recall", "Search the notes as the agent does, and see why each one ranks where it does."),
    searchForm(
      () => recall(query.value),
      h("div.row", null, field("Query", query), h("button.primary", { type: "submit" }, "Recall")),
      options,
    ),
    found,
  );
}
