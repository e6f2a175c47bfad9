// What the viewer shares with the report. It lives in the report's crate, which can be published only with its own files.

export type { SceneColumns } from "../../../crates/awaken-cli/src/report/shared/columns.js";
export { button, counted, dropDown, element, number, searchBox, size } from "../../../crates/awaken-cli/src/report/shared/dom.js";
export { joinScenes } from "../../../crates/awaken-cli/src/report/shared/join.js";
export { SceneBrowser } from "../../../crates/awaken-cli/src/report/shared/scenes.js";
export { MARK_SIGNS } from "../../../crates/awaken-cli/src/report/shared/row.js";
