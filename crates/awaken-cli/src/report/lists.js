// Long lists, which are drawn a page at a time, and can be searched and filtered.

import { remember } from "./memory.js";
import { button, dropDown, element, number, searchBox } from "./shared/dom.js";

const PAGE_SIZE = 24;
const MAX_WITHOUT_SEARCH = 12;

/**
 * The first `count` items, and a button for more.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} draw
 * @param {number} count
 */
export function pages(items, draw, count) {
  const drawn = element("div", "items");
  const more = button("", () => {
    const [first] = extend(drawn.childElementCount + PAGE_SIZE);
    // The button has moved past the new items, or is gone.
    Object.assign(first, { tabIndex: -1 }).focus({ preventScroll: true });
  });
  more.className = "more";

  /** @param {number} end */
  function extend(end) {
    const added = items.slice(drawn.childElementCount, end).map((item) => drawn.appendChild(draw(item)));
    const left = items.length - drawn.childElementCount;
    more.textContent = `Show more (${number(left)} left)`;
    more.hidden = left === 0;
    return added;
  }

  extend(count);
  return element("div", "", drawn, more);
}

/**
 * @template Item
 * @typedef {object} ListOptions
 * @property {(item: Item, query: string) => HTMLElement} draw
 * @property {(item: Item) => string} text what a search looks in
 * @property {string} empty
 * @property {Record<string, (item: Item) => boolean>} [filters] by their labels
 * @property {(items: Item[]) => string} [summarize] what is found
 * @property {boolean} [isLong] whether it needs a search although it has few items
 */

/**
 * @template Item
 * @param {string} name what it lists, in the plural
 * @param {Item[]} items
 * @param {ListOptions<Item>} options
 */
export function list(name, items, { draw, text, empty, filters = {}, summarize, isLong }) {
  if (!items.length) return element("p", "quiet", empty);
  const box = searchBox(`Search ${name}`, () => refresh(PAGE_SIZE));
  box.hidden = !isLong && items.length <= MAX_WITHOUT_SEARCH;
  const filter = dropDown(`Which ${name} to list`, () => refresh(PAGE_SIZE));
  filter.append(...[`All ${name}`, ...Object.keys(filters)].map((label) => new Option(label)));
  filter.hidden = filter.length === 1;
  const status = Object.assign(element("span", "quiet"), { role: "status" });
  const controls = Object.assign(element("div", "controls", filter, box, status), { hidden: box.hidden && filter.hidden });
  const body = element("div", "");
  /** @type {string[]} */
  const texts = [];

  /** @param {number} count */
  function refresh(count) {
    const query = box.value.trim().toLowerCase();
    const passes = Object.values(filters)[filter.selectedIndex - 1] ?? (() => true);
    const found = items.filter((item, index) => passes(item) && (!query || (texts[index] ??= text(item).toLowerCase()).includes(query)));
    status.textContent = summarize?.(found) ?? (query && `${number(found.length)} of ${number(items.length)}`);
    body.replaceChildren(found.length ? pages(found, (item) => draw(item, query), count) : element("p", "quiet", "Nothing matches."));
  }

  const saved = remember(name, () => ({
    query: box.value,
    filter: filter.selectedIndex,
    count: body.querySelector(".items")?.childElementCount ?? 0,
  }));
  // The page may have been written again since, and a control that is now hidden must filter nothing.
  if (saved && !box.hidden) box.value = saved.query;
  if (saved && saved.filter < filter.length) filter.selectedIndex = saved.filter;
  refresh(Math.max(saved?.count ?? 0, PAGE_SIZE));
  return element("div", "list", controls, body);
}
