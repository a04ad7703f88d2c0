// Who is signed in. It lives in sessionStorage, so it ends with the tab and is never sent unasked.

/**
 * @typedef {object} Session
 * @property {string | null} key Null in open mode.
 * @property {string} agent
 * @property {string} account
 * @property {string[]} scopes
 * @property {string} [boundPeer] The one peer that the key reaches.
 * @property {string} [peer] The peer last chosen. A label can be personal, so it stays out of the URL.
 */

const ITEM = "recite.session";

/** @returns {Session | null} */
export function session() {
  return JSON.parse(sessionStorage.getItem(ITEM));
}

/** @param {Session} started */
export function signIn(started) {
  sessionStorage.setItem(ITEM, JSON.stringify(started));
  dispatchEvent(new CustomEvent("sessionchange"));
}

/** @param {string} [reason] For the sign-in page to show. */
export function signOut(reason) {
  sessionStorage.removeItem(ITEM);
  dispatchEvent(new CustomEvent("sessionchange", { detail: reason }));
}

/** @param {string} peer */
export function choosePeer(peer) {
  if (session()) sessionStorage.setItem(ITEM, JSON.stringify({ ...session(), peer }));
}

/** @type {() => string | undefined} */
export const boundPeer = () => session()?.boundPeer;

/** @type {(scope: string) => boolean} */
export const can = (scope) => session()?.scopes.includes(scope) ?? false;

/** @type {() => boolean} */
export const canWrite = () => can("memory.write");
