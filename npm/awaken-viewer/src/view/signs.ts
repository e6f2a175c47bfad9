// Chooses the signs of a pane: pins, arrows and markers. However many there could be, few are shown, so they stay legible and quick.

import type { Entity } from "awaken-toolkit";
import { MathUtils, Vector3 } from "three";
import { diagonal } from "./boxes.js";
import type { Picked } from "./painter.js";
import { type Pane, versionsIn } from "./panes.js";
import { type Point, type Screen, distance, oneInEachCell } from "./screen.js";
import { MARKS, type Mark } from "./types.js";
import type { Version } from "./version.js";

/** With more of one mark in view, they get dots. */
const MAX_PINS = 16;
const MAX_DOTS = 400;
const MAX_ARROWS = 100;
const MAX_MARKERS = 80;
/** In pixels. A thing of this size is plain without a dot. */
const MIN_PLAIN_SIZE = 20;
/** In pixels. Beside true materials, a thing of this size has only its outline. */
const MIN_UNPINNED_SIZE = 250;
const MIN_ARROW_LENGTH = 10;
const MARKER_HEIGHT = 7;
/** In pixels: how far a pin keeps away those of the same mark, by the size of its thing. */
const MIN_PIN_GAP = 20;
const MAX_PIN_GAP = 60;

export type Shape = "pin" | "dot" | "empty" | "light" | "camera";

export interface Sign extends Point {
  shape: Shape;
  tone: Mark | "selection" | "plain";
  picks: Picked | null;
}

export interface Signs {
  /** From the lowest to the topmost. */
  signs: Sign[];
  arrows: [Point, Point][];
}

interface Spot extends Point, Picked {
  /** Of the thing, in pixels. */
  size: number;
}

export function signsOf(pane: Pane, screen: Screen): Signs {
  const spots = pane.marks === "none" ? new Map<Mark, Spot[]>() : markedSpots(pane, screen);
  const pins = MARKS.flatMap((mark) => pinsOf(spots.get(mark) ?? [], mark, pane.marks === "paint"));
  spread(pins.filter(({ shape }) => shape === "pin"));
  const signs = [...markersOf(pane, screen, spots), ...pins, ...versionsIn(pane).flatMap((version) => selectionOf(version, screen))];
  return { signs, arrows: pane.marks === "paint" && pane.solid ? arrowsOf(pane.solid, screen) : [] };
}

/** The top of each marked entity that is in view. */
function markedSpots(pane: Pane, screen: Screen): Map<Mark, Spot[]> {
  const spots = new Map<Mark, Spot[]>(MARKS.map((mark) => [mark, []]));
  const top = new Vector3();
  for (const version of versionsIn(pane)) {
    for (const [entity, mark] of version.marking.entities) {
      const box = version === pane.solid || mark === "removed" ? version.boxOf(entity) : undefined;
      const point = box && !box.isEmpty() && screen.point(box.getCenter(top).setY(box.max.y));
      if (point) spots.get(mark)?.push({ x: point.x, y: point.y, size: diagonal(box) * point.scale, version: version.index, entity });
    }
  }
  return spots;
}

function pinsOf(all: Spot[], mark: Mark, pinsLarge: boolean): Sign[] {
  const small = all.filter((spot) => spot.size < MIN_PLAIN_SIZE);
  const pinned: Spot[] = [];
  // The parts of one thing share the pin of the largest.
  for (const spot of all.toSorted((a, b) => b.size - a.size)) {
    const covers = (other: Spot) => distance(other, spot) < MathUtils.clamp(other.size / 2, MIN_PIN_GAP, MAX_PIN_GAP);
    if (!pinned.some(covers)) pinned.push(spot);
    if (pinned.length > MAX_PINS) return thin(small, 10, MAX_DOTS).map((spot) => signAt(spot, "dot", mark));
  }
  const shown = pinned.filter((spot) => pinsLarge || spot.size < MIN_UNPINNED_SIZE);
  // What has no size has a marker, on which its pin stands.
  return shown.map((spot) => signAt({ ...spot, y: spot.size > 0 ? spot.y : spot.y - MARKER_HEIGHT }, "pin", mark));
}

/** Moves pins aside until none hides another. */
function spread(pins: Sign[]): void {
  for (const [index, pin] of pins.entries()) {
    const earlier = pins.slice(0, index);
    while (earlier.some((other) => distance(other, pin) < MIN_PIN_GAP - 5)) pin.x += 3;
  }
}

/** For marked entities that draw nothing, and for lights and cameras unless what is unchanged recedes. */
function markersOf(pane: Pane, screen: Screen, spots: Map<Mark, Spot[]>): Sign[] {
  const marked: Sign[] = [];
  for (const [mark, list] of spots) {
    for (const spot of list) {
      const version = spot.version === pane.solid?.index ? pane.solid : pane.ghosts;
      if (version && !version.draws(spot.entity)) marked.push(signAt(spot, shapeOf(version, spot.entity), mark));
    }
  }
  const plain: Sign[] = [];
  const { solid } = pane;
  if (solid && pane.marks !== "paint") {
    for (const { entity, kind, matrix } of solid.fixtures.values()) {
      const point = screen.point(new Vector3().fromArray(matrix, 12));
      if (point) plain.push(signAt({ ...point, version: solid.index, entity }, kind, "plain"));
    }
  }
  // Among many, the dots say enough.
  const shown = marked.length > MAX_MARKERS ? thin(marked.filter(({ shape }) => shape !== "empty"), 16, MAX_MARKERS) : marked;
  return [...thin(plain, 16, MAX_MARKERS), ...shown];
}

function selectionOf(version: Version, screen: Screen): Sign[] {
  const { selection } = version;
  if (!selection) return [];
  const selectedBox = version.boxes.around(version.selected);
  const origin = new Vector3().fromArray(selection.matrix, 12);
  if (!selectedBox.isEmpty()) {
    const point = screen.point(selectedBox.getCenter(new Vector3()));
    const isTiny = point && diagonal(selectedBox) * point.scale < MIN_PLAIN_SIZE / 2;
    return isTiny ? [{ ...point, shape: "empty", tone: "selection", picks: null }] : [];
  }
  // A light or camera that is alone is followed as it moves.
  const [only] = selection.entities.size === 1 ? selection.entities : [];
  const fixture = only === undefined ? undefined : version.fixtures.get(only);
  const point = screen.point(fixture ? origin.fromArray(fixture.matrix, 12) : origin);
  return point ? [{ ...point, shape: fixture?.kind ?? "empty", tone: "selection", picks: null }] : [];
}

function arrowsOf(version: Version, screen: Screen): [Point, Point][] {
  const arrows: (Point & { ends: [Point, Point] })[] = [];
  for (const { from, to } of version.marking.arrows) {
    const ends = screen.line(from, to);
    if (ends && distance(...ends) >= MIN_ARROW_LENGTH) arrows.push({ ...ends[1], ends });
  }
  return thin(arrows, 4, MAX_ARROWS).map(({ ends }) => ends);
}

/** At most `most` of the points, spread over the same places. */
function thin<T extends Point>(points: T[], gap: number, most: number): T[] {
  let kept = oneInEachCell(points, gap);
  for (let side = gap * 1.5; kept.length > most; side *= 1.5) kept = oneInEachCell(kept, side);
  return kept;
}

function shapeOf(version: Version, entity: Entity): Shape {
  return version.fixtures.get(entity)?.kind ?? "empty";
}

function signAt({ x, y, version, entity }: Point & Picked, shape: Shape, tone: Sign["tone"]): Sign {
  return { x, y, shape, tone, picks: { version, entity } };
}
