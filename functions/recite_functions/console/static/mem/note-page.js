// One note, with its links.

import { call, get, mem, orNull, post } from "../lib/api.js";
import { h, name } from "../lib/dom.js";
import { clip, words } from "../lib/format.js";
import { canWrite } from "../lib/session.js";
import { dialog } from "../ui/dialog.js";
import { InputError } from "../ui/feedback.js";
import { button, field, input, select } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { region } from "../ui/loading.js";
import { card, emptyState, heading } from "../ui/parts.js";
import { noteBody, noteFoot } from "./note-card.js";
import { findPool } from "./pool-guard.js";

const RELATIONSHIPS = ["related_to", "supports", "contradicts", "caused_by", "part_of", "supersedes"];

/**
 * A link in words, as seen from one of its ends.
 * @param {object} link
 * @param {number} from
 * @returns {{other: number, sentence: string}}
 */
export function describeLink(link, from) {
  const verb = `${/_(to|by|of)$/.test(link.relationship) ? "is " : ""}${words(link.relationship)}`;
  return link.source_id === from
    ? { other: link.target_id, sentence: `This ${verb} note ${link.target_id}` }
    : { other: link.source_id, sentence: `Note ${link.source_id} ${verb} this` };
}

/** The notes that this one may be linked to: those on the same shelf that match the words, or else the latest. */
async function candidates(note, text) {
  const pool = note.pool_id && (await findPool(note.pool_id));
  const shelf = pool ? mem`/pools/${pool.name}` : "mem";
  const number = text.match(/^(?:note\s*|#)?(\d{1,15})$/i)?.[1];
  const numbered = number && (await orNull(get(mem`/notes/${number}`)));
  const found = text
    ? (await get(`${shelf}/recall`, { q: text, touch: false, limit: 8 })).results
    : (await get(`${shelf}/notes`, { limit: 8 })).notes;
  const unique = new Map([...(numbered ? [numbered.note] : []), ...found].map((each) => [each.id, each]));
  return [...unique.values()].filter((each) => each.id !== note.id && each.pool_id === note.pool_id);
}

function addLink(note) {
  const relationship = select(RELATIONSHIPS);
  const choices = region(async () => {
    const options = (await candidates(note, search.value.trim())).map(({ id, content }) =>
      h(
        "label.check",
        null,
        h("input", { type: "radio", name: "target", value: id }),
        h("span", null, h("span.muted", null, `${id} `), name(clip(content, 120))),
      ),
    );
    return options.length
      ? h("div.choices", { role: "radiogroup", "aria-label": "Other note" }, options)
      : h("p.muted", null, "No other note was found.");
  });
  const onkeydown = (event) => event.key === "Enter" && (event.preventDefault(), choices.load());
  const search = input({ type: "search", maxlength: 2000, placeholder: "Words, or a note's number", onkeydown });
  return dialog({
    title: `Link note ${note.id}`,
    body: [
      field("Relationship", relationship),
      h("div.row", null, field("Find the other note", search), button("Find", choices.load)),
      choices,
    ],
    submit: "Save link",
    async action() {
      const target = choices.querySelector("input:checked");
      if (!target) throw new InputError("Choose the note to link to.");
      await post(mem`/notes/${note.id}/link`, { target: Number(target.value), relationship: relationship.value });
      return "Link added.";
    },
  });
}

function removeLink(link, sentence) {
  const query = { target: link.target_id, relationship: link.relationship };
  return dialog({
    title: "Remove this link?",
    body: h("p", null, `${sentence}. Both notes stay.`),
    submit: "Remove link",
    danger: true,
    action: () => call("DELETE", mem`/notes/${link.source_id}/link`, { query }).then(() => "Link removed."),
  });
}

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function notePage(id) {
  const page = region(async () => {
    const { graph } = await get(mem`/notes/${id}/trace`, { depth: 1 });
    const [{ note, links }] = graph;
    const pool = note.pool_id && (await findPool(note.pool_id));
    const contents = new Map(graph.map((step) => [step.note.id, step.note.content]));
    const rows = links.map((link) => {
      const { other, sentence } = describeLink(link, note.id);
      const remove = async () => (await removeLink(link, sentence)) && page.refresh();
      const text = h(
        "div",
        null,
        h("a", { href: `#/notes/${other}` }, sentence),
        h("p", { dir: "auto" }, clip(contents.get(other) ?? "", 200)),
      );
      return card(link.id, h("div.spread", null, text, canWrite() && button("Remove", remove, "quiet.danger")));
    });
    const add = async () => (await addLink(note)) && page.refresh();
    return [
      h(
        "article.card",
        null,
        noteBody(note),
        noteFoot(note, pool, page.refresh, () => location.replace("#/notes")),
      ),
      h("div.spread", null, h("h2", null, "Links"), canWrite() && button([icon("plus"), "Add link"], add)),
      rows.length
        ? h("ol.cards", null, rows)
        : emptyState("graph", "No links", "A linked note is lifted in recall whenever its neighbour ranks high."),
    ];
  });
  return h("div.view", null, heading(`Note ${id}`, h("a", { href: "#/notes" }, "All notes")), page);
}
