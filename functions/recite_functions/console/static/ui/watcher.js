// Keeps a view in step with work that is under way on the server.

import { explain, toast } from "./feedback.js";

const POLL_MS = 1500;

/**
 * Makes the function that starts a watch, and ends the one before. Without `hasMoved`, it only ends it.
 * The view is drawn again only if something has moved, and never under a dialog, which gives the focus back to it.
 * @param {import("./loading.js").Region} region
 * @returns {(hasMoved?: (() => Promise<boolean>) | null) => void}
 */
export function watcher(region) {
  let timer;
  return function watch(hasMoved) {
    clearTimeout(timer);
    if (!hasMoved) return;
    const mine = (timer = setTimeout(async () => {
      if (!region.isConnected) return;
      try {
        const moved = !document.querySelector("dialog") && (await hasMoved());
        if (timer !== mine || !region.isConnected) return;
        if (moved && !document.querySelector("dialog")) region.refresh();
        else watch(hasMoved);
      } catch (error) {
        toast(`This page has stopped updating. ${explain(error)}`, "bad");
      }
    }, POLL_MS));
  };
}
