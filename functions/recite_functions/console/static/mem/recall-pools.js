// Which pools a recall also searches. They are chosen by id, because a name can pass to another pool.

import { get, mem } from "../lib/api.js";
import { fill, h, name } from "../lib/dom.js";
import { checkbox } from "../ui/forms.js";

/**
 * @param {Map<string, string>} chosen Names by id.
 * @returns {{element: HTMLElement, draw: () => void, read: () => Promise<object[]>}} `read` gives the agent's pools.
 */
export function poolChoices(chosen) {
  const element = h("div");
  let pools = [];
  function box(pool) {
    const onchange = (event) => (event.target.checked ? chosen.set(pool.id, pool.name) : chosen.delete(pool.id));
    return checkbox(name(pool.name), h("input", { type: "checkbox", checked: chosen.has(pool.id), onchange }));
  }
  function draw() {
    const legend = h("legend", null, "Also search these pools");
    fill(element, pools.length > 0 && h("fieldset", null, legend, h("div.actions", null, pools.map(box))));
  }
  async function read() {
    const before = pools;
    ({ pools } = await get(mem`/pools`));
    // Drawing again would take the keyboard off a box.
    if (String(pools.map(({ id }) => id)) !== String(before.map(({ id }) => id))) draw();
    return pools;
  }
  return { element, draw, read };
}
