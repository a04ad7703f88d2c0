// The API finds a pool by its name, which can pass to another pool. These hold a request to the pool that is on show.

import { ApiError, call, get, mem } from "../lib/api.js";

/** @type {() => ApiError} */
export const poolGone = () => new ApiError(404, "This pool was deleted, or you are not one of its members.");

/** @type {(id: string) => Promise<object | undefined>} */
export const findPool = async (id) => (await get(mem`/pools`)).pools.find((pool) => pool.id === id);

/**
 * The pool as it is now, with its count of notes.
 * @param {object} pool
 * @returns {Promise<object>}
 */
export async function readPool({ id, name }) {
  const now = await get(mem`/pools/${name}`);
  if (now.id !== id) throw poolGone();
  return now;
}

/**
 * @param {object} pool
 * @param {string} method
 * @param {string} path
 * @param {object} [options] As for `call`.
 * @returns {Promise<any>}
 */
export function writeToPool(pool, method, path, options) {
  return call(method, path, { ...options, ifMatch: pool.id }).catch((error) => {
    if (error.status !== 412) throw error;
    throw new ApiError(412, "This pool was deleted, and another now has its name, so nothing was done.");
  });
}
