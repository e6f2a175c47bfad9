// A searchable list of which one item is selected. It draws a page of items at a time, so its length costs nothing.

import { button, element, number, searchBox } from "../shared.js";

const PAGE_SIZE = 200;
const ITEMS_A_SCREEN = 10;

export interface ListSettings<Item> {
  label: string;
  empty: string;
  draw(item: Item): (Node | string)[];
  /** What a search looks in. */
  text(item: Item): string;
  /** It stands above each run of items that share it. */
  heading?(item: Item): string;
  /** Only for what a person did. */
  onSelect?(item: Item): void;
}

export class List<Item> {
  readonly root: HTMLElement;
  readonly #settings: ListSettings<Item>;
  readonly #search: HTMLInputElement;
  readonly #box = Object.assign(element("div", "list"), { role: "listbox", tabIndex: 0 });
  readonly #status = Object.assign(element("p", "quiet grow"), { role: "status" });
  readonly #earlier = button("↑", () => this.#draw(this.#first - PAGE_SIZE), "Previous page");
  readonly #later = button("↓", () => this.#draw(this.#first + PAGE_SIZE), "Next page");
  #items: Item[] = [];
  #found: Item[] = [];
  #options: HTMLElement[] = [];
  #first = 0;
  #selected: Item | undefined;

  constructor(settings: ListSettings<Item>) {
    this.#settings = settings;
    this.#search = searchBox(`Search ${settings.label.toLowerCase()}`, () => this.#find());
    this.#box.ariaLabel = settings.label;
    this.#box.addEventListener("keydown", (event) => this.#press(event));
    this.root = element("div", "paged", this.#search, this.#box, element("div", "foot", this.#status, this.#earlier, this.#later));
  }

  show(items: Item[], selected?: Item): void {
    this.#items = items;
    this.#selected = selected;
    this.#find();
  }

  get selected(): Item | undefined {
    return this.#selected;
  }

  /** Clears a search that would hide it. */
  select(item: Item | undefined): void {
    this.#selected = item;
    if (item !== undefined && !this.#found.includes(item)) {
      this.#search.value = "";
      return this.#find();
    }
    const index = this.#index;
    if (index >= 0 && !this.#options[index - this.#first]) this.#draw(index);
    else this.#mark();
  }

  get #index(): number {
    return this.#selected === undefined ? -1 : this.#found.indexOf(this.#selected);
  }

  #find(): void {
    const query = this.#search.value.trim().toLowerCase();
    this.#found = query ? this.#items.filter((item) => this.#settings.text(item).toLowerCase().includes(query)) : this.#items;
    this.#draw(Math.max(this.#index, 0));
  }

  /** Draws the page that holds this index. */
  #draw(index: number): void {
    const { label, empty, draw, heading } = this.#settings;
    const count = this.#found.length;
    const first = (this.#first = index - (index % PAGE_SIZE));
    this.#box.replaceChildren();
    this.#options = [];
    let lastHeading = "";
    for (const [offset, item] of this.#found.slice(first, first + PAGE_SIZE).entries()) {
      const title = heading?.(item) ?? "";
      if (title !== lastHeading) this.#box.append(Object.assign(element("bdi", "heading clipped", title), { ariaHidden: "true" }));
      lastHeading = title;
      const place = { id: `${label}-${first + offset}`, ariaPosInSet: String(first + offset + 1), ariaSetSize: String(count) };
      const option = Object.assign(element("div", "option", ...draw(item)), { role: "option", ariaDescription: title }, place);
      option.addEventListener("click", () => this.#choose(item));
      this.#options.push(option);
      this.#box.append(option);
    }
    const range = `${number(first + 1)} to ${number(first + this.#options.length)} of ${number(count)}`;
    this.#status.textContent = this.#items.length === 0 ? empty : count === 0 ? "Nothing matches" : count > PAGE_SIZE ? range : "";
    this.#earlier.hidden = this.#later.hidden = count <= PAGE_SIZE;
    this.#earlier.disabled = first === 0;
    this.#later.disabled = first + PAGE_SIZE >= count;
    this.#box.scrollTop = 0;
    this.#mark();
  }

  #mark(): void {
    const selected = this.#options[this.#index - this.#first];
    for (const option of this.#options) option.ariaSelected = String(option === selected);
    this.#box.setAttribute("aria-activedescendant", selected?.id ?? "");
    selected?.scrollIntoView({ block: "nearest" });
  }

  #choose(item: Item): void {
    this.select(item);
    this.#settings.onSelect?.(item);
  }

  #press(event: KeyboardEvent): void {
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: ITEMS_A_SCREEN, PageUp: -ITEMS_A_SCREEN, Home: -Infinity, End: Infinity, Enter: 0 };
    const step = steps[event.key as keyof typeof steps] as number | undefined;
    const item = this.#found[Math.max(Math.min(this.#index + (step ?? NaN), this.#found.length - 1), 0)];
    if (item === undefined) return;
    event.preventDefault();
    this.#choose(item);
  }
}
