// What a view had on show, for when the user comes back to it. It can be personal, so it is in memory alone.

const states = new Map();
addEventListener("sessionchange", () => states.clear());

/**
 * The same object for the same name, until the session ends.
 * @param {string} name
 * @returns {Record<string, any>}
 */
export function kept(name) {
  if (!states.has(name)) states.set(name, {});
  return states.get(name);
}

/**
 * Gives new controls the values of those that last had this name.
 * @param {string} name
 * @param {(HTMLInputElement | HTMLSelectElement)[]} controls
 */
export function keepValues(name, controls) {
  const state = kept(name);
  state.controls?.forEach((old, place) => {
    const property = old.type === "checkbox" ? "checked" : "value";
    controls[place][property] = old[property];
  });
  state.controls = controls;
}
