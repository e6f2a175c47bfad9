// Long lists and charts, of which only the start is drawn.

import { element, number, searchBox, size } from "./shared/dom.js";

const PAGE_SIZE = 24;
const BARS_UNFOLDED = 16;

/**
 * A bar for each kind, with those of a long tail folded away.
 * @template Kind
 * @param {Kind[]} kinds the largest first
 * @param {(kind: Kind) => Node} draw
 * @param {(kind: Kind) => number} bytesOf
 */
export function chart(kinds, draw, bytesOf) {
  const bars = kinds.map(draw);
  if (bars.length <= BARS_UNFOLDED + 1) return bars;
  const rest = bars.splice(BARS_UNFOLDED);
  const bytes = size(kinds.slice(BARS_UNFOLDED).reduce((sum, kind) => sum + bytesOf(kind), 0));
  const head = element("summary", "quiet", element("span", "grow", `${rest.length} smaller kinds`), bytes);
  return [...bars, element("details", "", head, ...rest)];
}

/**
 * A list that draws a page of its items at a time, with a search box when it is long.
 * @template Item
 * @param {Item[]} items
 * @param {{ draw: (item: Item) => Node, text: (item: Item) => string, empty: string }} how
 */
export function list(items, { draw, text, empty }) {
  if (!items.length) return element("p", "quiet", empty);
  const drawn = element("div", "items");
  const more = element("button", "more");
  const nothing = element("p", "quiet", "Nothing matches.");
  let found = items;

  function drawPage() {
    const start = drawn.childElementCount;
    drawn.append(...found.slice(start, start + PAGE_SIZE).map(draw));
    const left = found.length - drawn.childElementCount;
    more.textContent = `Show more (${number(left)} left)`;
    more.hidden = left === 0;
    nothing.hidden = found.length > 0;
  }

  const box = searchBox("Search", () => {
    const query = box.value.trim().toLowerCase();
    found = items.filter((item) => text(item).toLowerCase().includes(query));
    drawn.replaceChildren();
    drawPage();
  });
  const controls = Object.assign(element("div", "controls", box), { hidden: items.length <= 12 });
  more.addEventListener("click", drawPage);
  drawPage();
  return element("div", "", controls, drawn, nothing, more);
}
