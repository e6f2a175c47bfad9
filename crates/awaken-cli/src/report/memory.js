// What the reader chose and searched for, kept over Back and a reload.
//
// Invariant: a browser refills none of the page's controls. Each part sets its controls and its content from one state.

const STORAGE_KEY = `awaken report ${location.pathname}`;

/** @type {Map<string, () => unknown>} */
const savers = new Map();

/** @returns {Record<string, unknown>} */
function loadStates() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (navigation?.type === "navigate") return {};
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}");
  } catch {
    // A sandboxed frame has no storage, and starts afresh.
    return {};
  }
}

const savedStates = loadStates();

addEventListener("pagehide", () => {
  const states = Object.fromEntries([...savers].map(([key, save]) => [key, save()]));
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(states));
  } catch {
    // As above.
  }
});

/**
 * @template State
 * @param {string} key
 * @param {() => State} save is called when the reader leaves
 * @returns {State | undefined} what it gave the last time, if the reader has come back
 */
export function remember(key, save) {
  savers.set(key, save);
  return /** @type {State | undefined} */ (savedStates[key]);
}
