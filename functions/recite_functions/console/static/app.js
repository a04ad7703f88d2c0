// Starts the console, and shows the page for the session and the address.

import { watchKey } from "./lib/key-watch.js";
import { session } from "./lib/session.js";
import { openingAddress, resolve } from "./routes.js";
import { shell } from "./shell.js";
import { signInPage } from "./signin.js";
import { closeDialogs } from "./ui/dialog.js";
import { announce } from "./ui/feedback.js";
import { applyTheme } from "./ui/theme.js";

const root = document.getElementById("app");
let frame = null;

function showView() {
  if (!frame) return;
  closeDialogs({ keepDrafts: true });
  announce("");
  const { id, title, view } = resolve(location.hash);
  document.title = `${title} · Recite`;
  frame.show(id, view);
  scrollTo(0, 0);
  view.querySelector("h1").focus({ preventScroll: true });
}

function start(reason) {
  closeDialogs();
  frame = session() && shell();
  root.replaceChildren(frame ? frame.element : signInPage(reason));
  if (frame) {
    history.replaceState(null, "", openingAddress(location.hash));
    return showView();
  }
  document.title = "Sign in · Recite";
  root.querySelector("input").focus();
}

addEventListener("hashchange", showView);
addEventListener("sessionchange", (event) => start(event.detail));
applyTheme();
watchKey();
start();
