// The larger view of one photo, with its labels.
import { canPick, pick } from "./selection.js";
import { request } from "./server.js";

const viewer = document.querySelector("#viewer");
const inside = viewer.querySelector(".inside");
const pickButton = viewer.querySelector("[data-pick]");
let current;

export const tiles = () => [...document.querySelectorAll(".tile")];
export const boxOf = (tile) => tile.querySelector("input");

export function neighbour(tile, step) {
  const all = tiles();
  return all[all.indexOf(tile) + step];
}

export async function view(tile) {
  current = tile;
  pickButton.hidden = !canPick;
  pickButton.ariaPressed = boxOf(tile).checked;
  if (!viewer.open) viewer.showModal();
  const { key, wearer } = tile.dataset;
  try {
    const details = await (await request(`details?${new URLSearchParams({ key, wearer })}`)).text();
    if (tile !== current) return;
    inside.innerHTML = details; // Escaped by the server's template.
    enlarge(inside.querySelector("img"));
  } catch (error) {
    inside.textContent = error.message;
  }
}

/** The thumbnail shows at once, and stays if the original is out of reach. */
function enlarge(image) {
  if (!image) return;
  const [large, fault] = [new Image(), inside.querySelector(".fault")];
  large.alt = image.alt;
  large.onload = () => image.replaceWith(large);
  large.onerror = () => fault.append("The original cannot be read now, so this is its thumbnail.");
  large.src = image.dataset.large;
}

/** The end of a page must not pass for the end of the day. */
function turn(step) {
  const tile = neighbour(current, step);
  if (tile) view(tile);
  else if (document.querySelector(`[rel="${step > 0 ? "next" : "prev"}"]`)) {
    inside.querySelector(".fault")?.replaceChildren("There is more on another page.");
  }
}

function toggle() {
  pick(boxOf(current), !boxOf(current).checked);
  pickButton.ariaPressed = boxOf(current).checked;
}

viewer.addEventListener("click", ({ target }) => {
  if (target.dataset.step) turn(Number(target.dataset.step));
  if (target === pickButton) toggle();
});

// On the document, because the focus leaves the dialog when a link inside it is replaced.
document.addEventListener("keydown", (event) => {
  if (!viewer.open || event.altKey || event.metaKey) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step) turn(step);
  else if (event.key === " ") toggle();
  else return;
  event.preventDefault();
});

viewer.addEventListener("close", () => {
  inside.replaceChildren();
  boxOf(current).focus();
});
