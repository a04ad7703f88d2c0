// Asks a question about a peer, and shows all that an agent would be told.

import { post, workspace } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { announce } from "../ui/feedback.js";
import { field, input, searchForm, select } from "../ui/forms.js";
import { region } from "../ui/loading.js";
import { disclosure, emptyState } from "../ui/parts.js";
import { answer, STATUSES } from "./answer.js";
import { citer } from "./citations.js";
import { peerView } from "./peers.js";

function asker(peer) {
  const query = input({ type: "search", required: true, maxlength: 2000, placeholder: "Where do I work?" });
  const [asOf, session] = [
    input({ type: "date", min: "1970-01-01", max: "8999-12-31" }),
    input({ placeholder: "Any session" }),
  ];
  const preset = select(["accuracy", "efficient"]);
  let question;
  const result = region(
    async (isLatest) => {
      const reply = await post(workspace`/peers/${peer}/ask`, question);
      if (isLatest()) announce(`${STATUSES[reply.status].label}. ${STATUSES[reply.status].meaning}`);
      return answer(reply, citer(peer));
    },
    emptyState("ask", "Ask about this peer", "You get cited evidence, or a status that says why there is none."),
  );
  function ask() {
    const as_of = asOf.value ? `${asOf.value}T23:59:59.999Z` : undefined;
    question = { query: query.value, preset: preset.value, session_id: session.value.trim() || undefined, as_of };
    result.load();
  }
  const options = h("div.row", null, field("As of", asOf), field("Session", session), field("Preset", preset));
  return [
    searchForm(
      ask,
      h("div.row", null, field("Question", query), h("button.primary", { type: "submit" }, "Ask")),
      disclosure("Date, session and preset", () => options),
    ),
    result,
  ];
}

/** @returns {HTMLElement} */
export function askView() {
  return peerView("Ask", "Put a question to a peer's memory, and see what an agent would be told.", asker);
}
