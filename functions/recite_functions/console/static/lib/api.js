// Calls the API that served this page, and turns each way that can fail into one error with a readable message.

import { count } from "./format.js";
import { parseReply } from "./json.js";
import { session, signOut } from "./session.js";

// Relative to the page, so that the console also works behind a path prefix.
const ROOT = new URL(".", location.href);
// The gateway gives up after 30 seconds.
const TIMEOUT_MS = 35_000;

export class ApiError extends Error {
  /**
   * @param {number} status 0 if there was no reply.
   * @param {string} message
   * @param {string | null} [reason] The reply's Recite-Reason header.
   */
  constructor(status, message, reason = null) {
    super(message);
    this.status = status;
    this.reason = reason;
  }
}

/** Core keys and members can hold what is refused here, and so go in the query. */
function segment(value) {
  // Each of these would name another route: a browser resolves dots even when escaped, and the gateway decodes the rest.
  if (/^\s*$|^\.\.?$/.test(value)) throw new ApiError(400, "A name or an id cannot be blank, “.” or “..”.");
  if (/[/?#%]/.test(value)) throw new ApiError(400, "A name or an id cannot hold /, ?, # or %.");
  return encodeURIComponent(String(value).toWellFormed());
}

const join = (parts, values) => String.raw({ raw: parts }, ...values.map(segment));

/**
 * A template tag for a path under /mem, which escapes each value.
 * @type {(parts: TemplateStringsArray, ...values: (string | number)[]) => string}
 */
export const mem = (parts, ...values) => `mem${join(parts, values)}`;

/**
 * The same, under the workspace.
 * @type {(parts: TemplateStringsArray, ...values: (string | number)[]) => string}
 */
export const workspace = (parts, ...values) => `v1/workspaces/default${join(parts, values)}`;

/** fetch sends one byte for each character, and the server reads UTF-8. */
function headerText(text) {
  return String.fromCharCode(...new TextEncoder().encode(text));
}

function refusal(response, reply) {
  if (response.status === 429) {
    const seconds = Number(response.headers.get("Retry-After")) || 1;
    return `Too many requests. Wait ${count(seconds, "second")}, then try again.`;
  }
  if (typeof reply?.error === "string") return reply.error;
  const { message, issues } = reply?.error ?? {};
  if (!message) return `The server gave a reply that is not Recite's (HTTP ${response.status}). Try again.`;
  const unsaid = (issues ?? []).filter((issue) => !message.includes(issue.message));
  return [message, ...unsaid.map((issue) => `${issue.path}: ${issue.message}`)].join(" ");
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [options]
 * @param {Record<string, unknown>} [options.query] Empty values are left out, and a list repeats its name.
 * @param {object} [options.body]
 * @param {number | string} [options.ifMatch] A version, an etag or a pool's id.
 * @param {string} [options.idempotencyKey]
 * @param {{key: string | null, agent?: string}} [options.as] A credential to try, in place of the session's.
 * @returns {Promise<any>}
 * @throws {ApiError}
 */
export async function call(method, path, { query = {}, body, ifMatch, idempotencyKey, as } = {}) {
  const caller = as ?? session();
  if (!caller) throw new ApiError(401, "You are signed out.");
  const url = new URL(path, ROOT);
  const pairs = Object.entries(query).flatMap(([key, values]) => [values].flat().map((value) => [key, value]));
  url.search = new URLSearchParams(pairs.filter(([, value]) => value != null && value !== ""));
  const headers = new Headers();
  if (caller.key) headers.set("Authorization", `Bearer ${headerText(caller.key)}`);
  else headers.set("X-Agent-Name", headerText(caller.agent));
  if (body) headers.set("Content-Type", "application/json");
  if (ifMatch != null) headers.set("If-Match", ifMatch);
  if (idempotencyKey) headers.set("Idempotency-Key", idempotencyKey);

  let response, text;
  try {
    const guards = {
      credentials: "omit",
      cache: "no-store",
      redirect: "error",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    };
    response = await fetch(url, { method, headers, body: body && JSON.stringify(body), ...guards });
    text = await response.text();
  } catch (error) {
    const cause = error.name === "TimeoutError" ? "took too long to answer" : "could not be reached";
    throw new ApiError(0, `The server ${cause}. Check that it is running, and your connection.`);
  }
  const reply = response.headers.get("Content-Type")?.includes("json") && text ? parseReply(text) : null;
  if (response.ok && reply) return reply;
  if (response.status === 401 && !as && session()?.key === caller.key) {
    signOut("The server no longer accepts your key. It may have expired, or been revoked or rotated.");
  }
  throw new ApiError(response.status, refusal(response, reply), response.headers.get("Recite-Reason"));
}

/** @type {(path: string, query?: Record<string, unknown>) => Promise<any>} */
export const get = (path, query) => call("GET", path, { query });

/** @type {(path: string, body?: object) => Promise<any>} */
export const post = (path, body) => call("POST", path, { body });

/**
 * The reply, or null if there is no such thing.
 * @type {(request: Promise<any>) => Promise<any>}
 */
export const orNull = (request) => request.catch((error) => (error.status === 404 ? null : Promise.reject(error)));

/**
 * An idempotency key. crypto.randomUUID is missing on plain HTTP.
 * @type {() => string}
 */
export const randomKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * Makes a function that runs tasks a few at a time, to keep a page's many small reads under the rate limit.
 * @param {number} lanes
 * @returns {<T>(task: () => Promise<T>) => Promise<T>}
 */
export function limiter(lanes) {
  const tails = Array.from({ length: lanes }, () => Promise.resolve());
  return (task) => {
    const result = tails.shift().then(task);
    tails.push(Promise.allSettled([result]));
    return result;
  };
}
