// The few parts that the report and the viewer are built from.
//
// Invariant: a string becomes a text node and never markup, so no name in a project can be anything but text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @param {number} count */
export function number(count) {
  return count.toLocaleString("en");
}

/**
 * As in `1 entity` and `2,000 entities`.
 * @param {number} count
 * @param {string} one
 * @param {string} many
 */
export function counted(count, one, many = `${one}s`) {
  return `${number(count)} ${count === 1 ? one : many}`;
}

/** @param {number} bytes */
export function size(bytes) {
  const units = ["B", "kB", "MB", "GB"];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  return `${(bytes / 1000 ** power).toFixed(power ? 1 : 0)} ${units[power]}`;
}

/**
 * After Back, a browser refills a control without telling the page, which then shows something else. This stops that.
 * @template {HTMLInputElement | HTMLSelectElement} Control
 * @param {Control} control
 */
function unrestored(control) {
  control.autocomplete = "off";
  return control;
}

/**
 * @param {string} label
 * @param {() => void} onInput
 */
export function searchBox(label, onInput) {
  const box = Object.assign(element("input", ""), { type: "search", placeholder: label, ariaLabel: label, spellcheck: false });
  box.addEventListener("input", onInput);
  return unrestored(box);
}

/**
 * @param {string} label
 * @param {() => void} onChange
 */
export function dropDown(label, onChange) {
  const select = Object.assign(element("select", ""), { ariaLabel: label });
  select.addEventListener("change", onChange);
  return unrestored(select);
}

/** @param {() => void} onChange */
export function checkBox(onChange) {
  const box = Object.assign(element("input", ""), { type: "checkbox" });
  box.addEventListener("change", onChange);
  return unrestored(box);
}

/**
 * @param {string} text
 * @param {() => void} onClick
 * @param {string} [label] for a button whose text is only a sign
 */
export function button(text, onClick, label) {
  const made = Object.assign(element("button", "", text), { type: "button" }, label && { ariaLabel: label, title: label });
  made.addEventListener("click", onClick);
  return made;
}
