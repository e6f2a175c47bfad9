// Reads and uses a page of `awaken report`, for the journeys of report-browse.mjs.

/**
 * @typedef {import("playwright-core").Page} Page
 * @typedef {Record<string, (reader: Reader) => Promise<void>>} Journeys
 */

export const PHONE = { width: 320, height: 640 };

export class Reader {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /** @param {string} selector */
  texts(selector) {
    return this.page.locator(selector).allTextContents();
  }

  /** The names of the rows in view. */
  entities() {
    return this.texts(".entity bdi");
  }

  /** The name of the selected row, if it is in view. */
  async selected() {
    return (await this.texts('.entity[aria-selected="true"] bdi'))[0];
  }

  /** The path of the selected entity. */
  async path() {
    return (await this.texts(".selected dd"))[1];
  }

  async scene() {
    return (await this.texts("#scenes option:checked"))[0];
  }

  async status() {
    return (await this.texts("#scenes [role=status]"))[0];
  }

  /** @param {string} query */
  search(query) {
    return this.page.fill("#scenes input[type=search]", query);
  }

  /** @param {...string} keys */
  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  pageWidth() {
    return this.page.evaluate(() => document.documentElement.scrollWidth);
  }
}
