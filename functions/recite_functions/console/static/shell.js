// The frame around every view: navigation, who is signed in, and the theme.

import { h, name } from "./lib/dom.js";
import { can, canWrite, session, signOut } from "./lib/session.js";
import { offeredSections } from "./routes.js";
import { button } from "./ui/forms.js";
import { icon } from "./ui/icons.js";
import { badge, brand } from "./ui/parts.js";
import { themeSwitch } from "./ui/theme.js";

function links({ label, views }) {
  const items = Object.entries(views).map(([id, view]) =>
    h("li", null, h("a", { href: `#/${id}` }, icon(id), view.title)),
  );
  return h("div", null, h("p.eyebrow", null, label), h("ul", { "aria-label": label }, items));
}

function identity() {
  const { key, agent, account, boundPeer } = session();
  return h(
    "div.identity",
    null,
    h("strong", null, name(agent)),
    h("span.muted", null, key ? ["Account ", name(account)] : "Open mode"),
    boundPeer && h("span.muted", null, "Only the peer ", name(boundPeer)),
    can("memory.read") && !canWrite() && !can("ingest") && badge("Read-only key", "warn"),
  );
}

/** @returns {{element: HTMLElement, show: (id: string, view: HTMLElement) => void}} */
export function shell() {
  const main = h("main");
  const setMenu = (open) => menu.setAttribute("aria-expanded", open);
  const menu = button([icon("menu"), "Menu"], () => setMenu(menu.getAttribute("aria-expanded") !== "true"), "menu");
  const nav = h(
    "nav",
    { "aria-label": "Views", onclick: (event) => event.target.closest("a") && setMenu(false) },
    offeredSections().map(links),
  );
  const foot = h(
    "div.foot",
    null,
    identity(),
    themeSwitch(),
    button("Sign out", () => signOut()),
  );
  const skip = button("Skip to content", () => main.querySelector("h1").focus(), "skip");
  return {
    element: h(
      "div.shell",
      null,
      skip,
      h("header.sidebar", null, brand(), menu, h("div.drawer", null, nav, foot)),
      main,
    ),
    show(id, view) {
      setMenu(false);
      for (const link of nav.querySelectorAll("a")) link.ariaCurrent = link.hash === `#/${id}` ? "page" : null;
      main.replaceChildren(view);
    },
  };
}
