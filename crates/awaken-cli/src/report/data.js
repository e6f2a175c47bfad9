// What `awaken report` put in the page: `Report` of the crate `awaken-toolkit`, which describes these fields.

/**
 * @typedef {{ scene: number, row: number }} EntityRow
 *
 * @typedef {object} Asset
 * @property {string} id as `table:id`
 * @property {number} bytes
 * @property {boolean} ships
 * @property {boolean} unused
 * @property {string} reason the last step of why it ships, or why it does not
 * @property {number | null} via the index of the asset that takes that step
 * @property {EntityRow | null} entity the entity that takes it
 *
 * @typedef {{ name: string, count: number | null, bytes: number, shipped: number | null }} Share
 * @typedef {{ asset: number, width: number, height: number, thumbnail: string | null }} Texture
 * @typedef {{ severity: string, code: string, pointer: string, message: string }} Finding
 * @typedef {{ entity: EntityRow | null, place: string }} AssetUser
 * @typedef {{ id: string, users: AssetUser[] }} Missing
 * @typedef {{ kind: string, before: number, after: number }} SizeChange
 *
 * @typedef {object} Savings
 * @property {{ asset: string, error: number } | null} worstClip
 * @property {{ asset: string, psnr: number } | null} worstTexture
 * @property {number} merged
 *
 * @typedef {{ bytes: number, fileBytes: number, kinds: SizeChange[], savings: Savings | null }} Download
 *
 * @typedef {object} ReportData
 * @property {string} title
 * @property {string} subtitle
 * @property {Share[]} shares the largest first
 * @property {Asset[]} assets the largest first
 * @property {Texture[]} textures
 * @property {Finding[]} findings
 * @property {(EntityRow | null)[]} findingEntities
 * @property {Missing[]} missing
 * @property {import("./shared/columns.js").SceneColumns[]} scenes
 * @property {Download | null} download
 * @property {Finding | null} shipError why there is no download
 * @property {EntityRow | null} shipErrorEntity
 */

/** @type {ReportData} */
export const report = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** @param {{ bytes: number }[]} items */
export function totalBytes(items) {
  return items.reduce((sum, { bytes }) => sum + bytes, 0);
}
