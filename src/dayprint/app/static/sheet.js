// Move through a sheet of photos or faces, by mouse and keyboard.
import { clear, pick, picked } from "./selection.js";
import { boxOf, neighbour, tiles, view } from "./viewer.js";

/** The nearest tile in the row above or below, which may be in another group. */
function across(tile, step) {
  const here = tile.getBoundingClientRect();
  const all = step > 0 ? tiles() : tiles().reverse();
  let best, bestPlace;
  for (const next of all.slice(all.indexOf(tile))) {
    const place = next.getBoundingClientRect();
    if (place.top === here.top) continue;
    if (best && place.top !== bestPlace.top) break;
    if (!best || Math.abs(place.left - here.left) < Math.abs(bestPlace.left - here.left)) {
      [best, bestPlace] = [next, place];
    }
  }
  return best;
}

export const firstInSight = () => tiles().find((tile) => tile.getBoundingClientRect().top > 0);

const MOVES = {
  ArrowLeft: (tile) => neighbour(tile, -1),
  ArrowRight: (tile) => neighbour(tile, 1),
  ArrowUp: (tile) => across(tile, -1),
  ArrowDown: (tile) => across(tile, 1),
  Home: () => tiles()[0],
  End: () => tiles().at(-1),
};

/** The sheets are one stop for the Tab key, at the tile that was last visited. */
export function enterAt(tile) {
  document.querySelector('.tile [tabindex="0"]')?.setAttribute("tabindex", "-1");
  if (tile) boxOf(tile).tabIndex = 0;
}

export const cursor = () => document.querySelector('.tile [tabindex="0"]')?.closest(".tile");

/** The photo under the cursor, unless that has been scrolled out of sight. */
export function atHand() {
  const { top, bottom } = cursor().getBoundingClientRect();
  return bottom > 0 && top < innerHeight ? cursor() : (firstInSight() ?? cursor());
}

function move(from, to, extend) {
  if (!to) return;
  if (extend) {
    pick(boxOf(from), true);
    pick(boxOf(to), true, true);
  }
  boxOf(to).focus({ preventScroll: true });
  to.scrollIntoView({ block: "nearest" });
}

const shortcut = (key) =>
  [...document.querySelectorAll("[data-shortcut]")].find((one) =>
    one.dataset.shortcut.split(" ").includes(key),
  );

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isTyping = target.matches("input:not([type=checkbox]), select");
  if (isTyping || document.querySelector("dialog[open]")) return;
  // AltGr, which many keyboards need for brackets, counts as both Ctrl and Alt.
  const isShortcut = event.metaKey || event.ctrlKey !== event.altKey;
  if (isShortcut && !event.altKey && key === "z") document.querySelector("[data-undo]")?.click();
  if (isShortcut) return;
  const tile = target.closest(".tile");
  if (tile && key in MOVES) move(tile, MOVES[key](tile), event.shiftKey);
  else if (tile && key === "Enter") view(tile);
  else if (key === "ArrowRight") move(null, firstInSight(), false);
  else if (key === "Escape") clear();
  else if (["Delete", "Backspace"].includes(key) && picked().length) {
    document.querySelector("[data-delete]")?.click();
  } else if (shortcut(key)) {
    // A key that is held down must not confirm or join a whole day.
    if (!event.repeat || "repeats" in shortcut(key).dataset) shortcut(key).click();
  } else return;
  event.preventDefault();
});

document.addEventListener("focusin", ({ target }) => {
  if (target.closest(".tile")) enterAt(target.closest(".tile"));
});

document.addEventListener("click", ({ target, shiftKey, ctrlKey, metaKey, detail: clicks }) => {
  const tile = target.closest(".tile");
  if (!tile || target.matches("input")) return;
  const box = boxOf(tile);
  box.focus({ preventScroll: true });
  if (shiftKey || ctrlKey || metaKey) pick(box, shiftKey || !box.checked, shiftKey);
  else if (clicks > 1 || !tile.closest(".coding")) view(tile);
});

// Another view of the same day opens where this one is.
document.addEventListener("click", ({ target }) => {
  if (!target.matches("a[data-keeps-place]")) return;
  const address = new URL(target.href);
  address.searchParams.set("at", atHand().dataset.time);
  target.href = address;
});

const wanted = document.querySelector(".tile[data-target]");
enterAt(tiles()[0]);
if (wanted && performance.getEntriesByType("navigation")[0].type === "navigate") {
  boxOf(wanted).focus({ preventScroll: true });
  wanted.scrollIntoView({ block: "center" });
}
