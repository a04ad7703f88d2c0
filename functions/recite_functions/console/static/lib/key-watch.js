// Checks the key while the page is idle, so that what it read does not stay on show after it is revoked.

import { ApiError, get } from "./api.js";
import { session } from "./session.js";

const CHECK_MS = 30_000;

async function check() {
  if (document.hidden || !session()?.key) return;
  try {
    await get("v1/access");
  } catch (error) {
    // A refusal has already signed the user out. An outage says nothing about the key, and the next check follows.
    if (!(error instanceof ApiError)) throw error;
  }
}

export function watchKey() {
  setInterval(check, CHECK_MS);
  document.addEventListener("visibilitychange", check);
}
