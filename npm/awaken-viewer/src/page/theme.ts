// Light or dark: the system's, until the person switches.

import { button } from "../shared.js";

export function themeButton(onChange: () => void): HTMLButtonElement {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  const isDark = () => (dataset["theme"] ? dataset["theme"] === "dark" : system.matches);
  const update = () => {
    made.textContent = isDark() ? "Light" : "Dark";
    made.ariaLabel = `${made.textContent} theme`;
    onChange();
  };
  const made = button("", () => {
    dataset["theme"] = isDark() ? "light" : "dark";
    update();
  });
  system.addEventListener("change", update);
  update();
  return made;
}
