// Tells a click or a tap from a drag.

/** In pixels. A finger is less steady than a mouse. */
const MAX_SLIP = { mouse: 4, touch: 10 };

/** Calls `listener` with the point in the element. A pointer that left and came back, or had a second one beside it, is no click. */
export function onClick(element: HTMLElement, listener: (x: number, y: number) => void): void {
  let press: PointerEvent | null = null;
  const dropIfMoved = (event: PointerEvent) => {
    const limit = event.pointerType === "mouse" ? MAX_SLIP.mouse : MAX_SLIP.touch;
    if (press && Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > limit) press = null;
  };
  element.addEventListener("pointerdown", (event) => (press = event.isPrimary && event.button === 0 ? event : null));
  element.addEventListener("pointermove", dropIfMoved);
  element.addEventListener("pointercancel", () => (press = null));
  element.addEventListener("pointerup", (event) => {
    dropIfMoved(event);
    if (!press) return;
    press = null;
    const { left, top } = element.getBoundingClientRect();
    listener(event.clientX - left, event.clientY - top);
  });
}
