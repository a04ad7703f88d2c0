// The sign-in page.

import { call } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { signIn } from "./lib/session.js";
import { InputError } from "./ui/feedback.js";
import { field, form, input } from "./ui/forms.js";
import { brand, notice } from "./ui/parts.js";
import { themeSwitch } from "./ui/theme.js";

// Spaces, quotes, and the invisible marks that come along when text is copied.
const WRAPPING = /^[\s\p{Cf}"'`“”‘’]+|[\s\p{Cf}"'`“”‘’]+$/gu;
const PREFIX = /^(authorization:\s*)?bearer\s+/i;
const CONTROL = /\p{Cc}/u;

function cleanKey(pasted) {
  const key = pasted.replace(WRAPPING, "").replace(PREFIX, "").replace(WRAPPING, "");
  if (!key) throw new InputError("Paste a key first.");
  if (CONTROL.test(key))
    throw new InputError("That has a control character in it, which no header can hold. Copy the key again.");
  if (key.length > 1000) throw new InputError("That is too long to be a key. Copy the key alone.");
  return key;
}

function whyUnknown(key, error) {
  const odd = key.match(/[^ -~]/u)?.[0];
  if (odd) return `The server does not know this key. It has “${odd}” in it, which no issued key has. Copy it again.`;
  if (error.reason === "key_expired") return error.message;
  return "The server does not know this key. Check that it is whole, and that it was not revoked or rotated.";
}

async function withKey(pasted) {
  const key = cleanKey(pasted);
  const { credential } = await call("GET", "v1/access", { as: { key } }).catch((error) => {
    throw error.status === 401 ? new InputError(whyUnknown(key, error)) : error;
  });
  const { agent, account, scopes, peerId } = credential;
  signIn({ key, agent, account, scopes, boundPeer: peerId });
}

async function inOpenMode(typed) {
  if (CONTROL.test(typed)) throw new InputError("A name cannot hold control characters.");
  const { agent } = await call("GET", "mem/stats", { as: { key: null, agent: typed.trim() } }).catch((error) => {
    throw error.status === 401 ? new InputError("This server is not in open mode. Sign in with a key.") : error;
  });
  signIn({ key: null, agent, account: "default", scopes: ["memory.read", "memory.write"] });
}

/**
 * @param {string} [reason] Why the last session ended.
 * @returns {HTMLElement}
 */
export function signInPage(reason) {
  // Neither field has a name, so no form submission could put it in a URL.
  const key = input({ type: "password", dir: "ltr", required: true, spellcheck: "false" });
  const agent = input({ required: true });
  return h(
    "main.signin",
    null,
    brand(),
    h(
      "div.card",
      null,
      h("h1", null, "See what your agents remember"),
      h(
        "p.muted",
        null,
        "Search their memory, trace each claim to ",
        h("mark", null, "the words behind it"),
        ", and put right what is wrong.",
      ),
      reason && notice("bad", reason),
      form({
        body: field("API key", key, "It stays in this tab, and is sent only to this server."),
        submit: "Sign in",
        action: () => withKey(key.value),
      }),
      h(
        "details",
        null,
        h("summary", null, "Use a server in open mode"),
        form({
          body: field("Agent name", agent, "Open mode needs no key, and shows notes, core memory and pools."),
          submit: "Continue",
          action: () => inOpenMode(agent.value),
        }),
      ),
    ),
    themeSwitch(),
  );
}
