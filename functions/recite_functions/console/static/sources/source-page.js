// One source, with the text that was read from it.

import { get } from "../lib/api.js";
import { fill, h, name } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { button } from "../ui/forms.js";
import { region } from "../ui/loading.js";
import { heading } from "../ui/parts.js";
import { description, eraseSource, mayChange } from "./source-parts.js";

// Code points a request. A text can have five million.
const STRETCH = 20_000;

function text(first, read) {
  const shown = h("div.source-text", { role: "document", "aria-label": "Text" }, first.text);
  const extent = h("p.hint", { role: "status" });
  let next;
  function reach({ nextOffset, characters }) {
    next = nextOffset;
    fill(extent, next && `The first ${next.toLocaleString("en")} of ${count(characters, "character")}.`);
    if (!next) more.remove();
  }
  const more = button("Show more", async () => {
    const stretch = await read(next);
    const added = h("span", { tabindex: -1 }, stretch.text);
    shown.append(added);
    added.focus({ preventScroll: true });
    reach(stretch);
  });
  const foot = h("div.actions.centre", null, extent, more);
  reach(first);
  return [h("div.card", null, shown), foot];
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function sourcePage(id) {
  const read = (offset) => get(`v1/sources/${id}`, { offset, limit: STRETCH });
  const body = region(async () => {
    const source = await read(0);
    async function erase() {
      if ((await eraseSource(source)) && body.isConnected) location.hash = "#/sources";
    }
    return [
      h(
        "div.card.source",
        null,
        h(
          "div.spread",
          null,
          h("h2", null, name(source.source.title)),
          mayChange(source) && button("Erase", erase, "quiet.danger"),
        ),
        description(source),
      ),
      text(source, read),
    ];
  });
  const back = h("a.button", { href: "#/sources" }, "All sources");
  return h("div.view", null, heading("Source", "The text as it was read, which is what citations quote.", back), body);
}
