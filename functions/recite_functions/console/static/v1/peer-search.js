// Finds a peer by the start of its label.

import { get, orNull, post, workspace } from "../lib/api.js";
import { h, name } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { dialog } from "../ui/dialog.js";
import { announce, InputError } from "../ui/feedback.js";
import { button, field, input } from "../ui/forms.js";
import { region } from "../ui/loading.js";

const SHOWN = 10;
const PAUSE_MS = 200;
// The gateway would read these as part of the route, even when escaped.
const IN_NO_LABEL = /[/?#%]/;

async function startingWith(prefix) {
  if (IN_NO_LABEL.test(prefix)) return { items: [], total: 0 };
  return post(workspace`/peers/list`, { prefix: prefix || undefined, page_size: SHOWN });
}

/** The peer with this label, or else the only one whose label starts so. */
async function meant(typed) {
  if (IN_NO_LABEL.test(typed)) throw new InputError("No peer has this label: a label cannot hold / ? # or %.");
  const exact = await orNull(get(workspace`/peers/${typed}`));
  if (exact) return exact.id;
  const { items, total } = await startingWith(typed);
  if (total === 1) return items[0].id;
  throw new InputError(total ? "Several labels start so. Choose one, or type more." : "There is no such peer.");
}

/** @returns {Promise<string | null>} The label that was chosen. */
export async function findPeer() {
  let timer, chosen;
  const oninput = () => (clearTimeout(timer), (timer = setTimeout(matches.refresh, PAUSE_MS)));
  const label = input({ type: "search", required: true, oninput });
  const choose = (id) => ((label.value = id), label.form.requestSubmit());
  const matches = region(async (isLatest) => {
    const { items, total } = await startingWith(label.value.trim());
    const summary = total
      ? `${total > items.length ? `The first ${items.length} of ` : ""}${count(total, "peer")}.`
      : "No label starts so.";
    if (isLatest()) announce(summary);
    const choices = items.map(({ id }) =>
      h(
        "li",
        { "data-key": id },
        button(name(id), () => choose(id), "quiet"),
      ),
    );
    return [h("p.hint", null, summary), total > 0 && h("ul.matches", { "aria-label": "Matches" }, choices)];
  });
  const found = await dialog({
    title: "Find a peer",
    body: [field("Label", label, "The label or its start, as it was sent in peer_id. Case counts."), matches],
    submit: "Show peer",
    async action() {
      chosen = await meant(label.value.trim());
    },
  });
  clearTimeout(timer);
  return found ? chosen : null;
}
