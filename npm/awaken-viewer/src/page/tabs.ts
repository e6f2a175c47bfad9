// Panels of which one shows at a time.

import { button, element, number } from "../shared.js";

export class Tabs<Name extends string> {
  readonly #tabs = new Map<Name, { tab: HTMLButtonElement; panel: HTMLElement }>();
  current: Name | undefined;

  /** Each stays hidden until it is offered. */
  constructor(host: HTMLElement, panels: Record<Name, HTMLElement>) {
    const strip = Object.assign(element("div", "tabs"), { role: "tablist" });
    host.append(strip);
    for (const [name, content] of Object.entries(panels) as [Name, HTMLElement][]) {
      const tab = Object.assign(button(name, () => this.select(name)), { role: "tab", id: `tab-${name}`, hidden: true });
      const panel = Object.assign(element("div", "panel", content), { role: "tabpanel", id: `panel-${name}`, hidden: true });
      tab.setAttribute("aria-controls", panel.id);
      panel.setAttribute("aria-labelledby", tab.id);
      this.#tabs.set(name, { tab, panel });
      strip.append(tab);
      host.append(panel);
    }
    strip.addEventListener("keydown", (event) => this.#press(event));
  }

  offer(name: Name, isOffered: boolean, count?: number): void {
    const { tab } = this.#tabs.get(name)!;
    tab.hidden = !isOffered;
    tab.replaceChildren(name, count === undefined ? "" : element("span", "quiet", ` ${number(count)}`));
    const current = this.#offered.find((offered) => offered === this.current) ?? this.#offered[0];
    if (current) this.select(current);
  }

  select(name: Name): void {
    this.current = name;
    for (const [other, { tab, panel }] of this.#tabs) {
      tab.ariaSelected = String(other === name);
      tab.tabIndex = other === name ? 0 : -1;
      panel.hidden = other !== name;
    }
  }

  get #offered(): Name[] {
    return [...this.#tabs.keys()].filter((name) => !this.#tabs.get(name)!.tab.hidden);
  }

  #press(event: KeyboardEvent): void {
    const offered = this.#offered;
    const at = offered.findIndex((name) => name === this.current);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % offered.length, Home: 0, End: -1 }[event.key];
    const name = to === undefined ? undefined : offered.at(to);
    if (!name) return;
    event.preventDefault();
    this.select(name);
    this.#tabs.get(name)!.tab.focus();
  }
}
