// Asks a question about a peer, and shows all that an agent would be told.

import { post, workspace } from "../lib/api.js";
import { h, name } from "../lib/dom.js";
import { day, title } from "../lib/format.js";
import { keepValues, kept } from "../lib/kept.js";
import { can } from "../lib/session.js";
import { announce } from "../ui/feedback.js";
import { checkbox, field, input, searchForm, select } from "../ui/forms.js";
import { region } from "../ui/loading.js";
import { foldedOptions } from "../ui/options.js";
import { emptyState } from "../ui/parts.js";
import { answer, STATUSES } from "./answer.js";
import { citer } from "./citations.js";
import { peerView } from "./peers.js";

/** A narrowed question that finds nothing says little about the rest of the memory. */
function meanings({ as_of, session_id }) {
  const limits = [session_id && "in that session", as_of && `as of ${day(as_of)}`].filter(Boolean).join(" ");
  return limits ? { insufficient_evidence: `Nothing relevant is remembered ${limits}, so nothing is served.` } : {};
}

function asker(peer) {
  const query = input({ type: "search", required: true, maxlength: 2000, placeholder: "Where do I work?" });
  const [asOf, session] = [
    input({ type: "date", min: "1970-01-01", max: "8999-12-31" }),
    input({ placeholder: "Any session" }),
  ];
  const preset = select(["accuracy", "efficient"]);
  const shared = h("input", { type: "checkbox", onchange: () => state.question && ask(state.question.query) });
  keepValues("ask", [query, asOf, session, preset, shared]);
  const state = kept("ask");
  const invitation = emptyState(
    "ask",
    "Ask about this peer",
    "You get cited evidence, or a status that says why there is none.",
  );
  const result = region(
    async (isLatest) => {
      const { question } = state;
      const reply = await post(workspace`/peers/${peer}/ask`, question);
      if (isLatest()) announce(`${STATUSES[reply.status].label}. ${STATUSES[reply.status].meaning}`);
      return answer(reply, citer(peer, { served: true }), meanings(question));
    },
    state.question ? null : invitation,
  );
  function ask(words) {
    const as_of = asOf.value ? `${asOf.value}T23:59:59.999Z` : undefined;
    const [session_id, sources] = [session.value.trim() || undefined, shared.checked ? "shared" : undefined];
    state.question = { query: words, preset: preset.value, session_id, as_of, sources };
    result.load();
  }
  const fields = h("div.row", null, field("As of", asOf), field("Session", session), field("Preset", preset));
  const options = foldedOptions({
    label: "Date, session and preset",
    body: () => fields,
    inEffect: () => [
      asOf.valueAsDate && `As of the end of ${day(asOf.valueAsNumber)}, UTC`,
      session.value.trim() && ["Only the session ", name(session.value.trim())],
      preset.selectedIndex > 0 && `Preset ${title(preset.value)}`,
    ],
    clear() {
      [asOf.value, session.value, preset.selectedIndex] = ["", "", 0];
      if (state.question) ask(state.question.query);
    },
  });
  return [
    searchForm(
      () => ask(query.value),
      h("div.row", null, field("Question", query), h("button.primary", { type: "submit" }, "Ask")),
      can("query") && checkbox("Also search the shared sources", shared),
      options,
    ),
    result,
  ];
}

/** @returns {HTMLElement} */
export function askView() {
  return peerView("Ask", "Put a question to a peer's memory, and see what an agent would be told.", asker);
}
