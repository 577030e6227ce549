// The larger view of one photo, with its labels.
import { change, showAfresh } from "./changes.js";
import { make } from "./elements.js";
import { addPage, stayWith } from "./pages.js";
import { canPick, pick } from "./selection.js";
import { request, say } from "./server.js";

const viewer = document.querySelector("#viewer");
const inside = viewer.querySelector(".inside");
const pickButton = viewer.querySelector("[data-pick]");
const note = viewer.querySelector(".controls p");
let current;
let isBusy = false;

export const tiles = () => [...document.querySelectorAll(".tile")];
export const boxOf = (tile) => tile.querySelector("input");

export function neighbour(tile, step) {
  const all = tiles();
  return all[all.indexOf(tile) + step];
}

/** What the tile itself has. It shows at once, so that no button acts on a photo that is not shown. */
function sketch(tile) {
  const facts = make("div", { className: "facts" });
  facts.append(make("h2", { textContent: tile.dataset.time.slice(11) }));
  const picture = tile.querySelector("img");
  return [...(picture ? [Object.assign(picture.cloneNode(), { loading: "eager" })] : []), facts];
}

export async function view(tile) {
  current = tile;
  stayWith(tile);
  inside.replaceChildren(...sketch(tile));
  note.replaceChildren();
  pickButton.hidden = !canPick;
  pickButton.ariaPressed = boxOf(tile).checked;
  if (!viewer.open) viewer.showModal();
  const { key, wearer } = tile.dataset;
  try {
    const details = await (await request(`details?${new URLSearchParams({ key, wearer })}`)).text();
    if (tile !== current || !viewer.open) return;
    inside.innerHTML = details; // Escaped by the server's template.
    enlarge(inside.querySelector("img"));
  } catch (error) {
    if (tile === current) note.replaceChildren(error.message);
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

/** Waits for the server, and meanwhile takes no other key. */
async function alone(job) {
  isBusy = true;
  try {
    isBusy = await job();
  } catch (error) {
    isBusy = false;
    say("");
    note.replaceChildren(error.message);
  }
}

function turn(step) {
  const tile = neighbour(current, step);
  if (tile) return view(tile);
  return alone(async () => {
    const onward = (await addPage(step)) && neighbour(current, step);
    if (!onward) note.replaceChildren(`This is the ${step > 0 ? "last" : "first"} photo.`);
    else if (viewer.open) view(onward);
  });
}

/** Only the photo that is shown, whatever is selected. Then the view goes on with the next. */
async function forget() {
  const { key, wearer } = current.dataset;
  const body = { picked: [key], sheet: new URLSearchParams(location.search).get("person") };
  if (!current.closest(".faces")) delete body.sheet;
  const reply = await change(`forget?${new URLSearchParams({ wearer })}`, body, true);
  if (!reply) return false;
  const [all, isAnother] = [tiles(), (tile) => tile.dataset.key !== key];
  const next = all.slice(all.indexOf(current)).find(isAnother) ?? all.findLast(isAnother);
  if (next) stayWith(next);
  if (next) sessionStorage.setItem("view", boxOf(next).value);
  showAfresh(reply);
  return true;
}

function toggle() {
  pick(boxOf(current), !boxOf(current).checked);
  pickButton.ariaPressed = boxOf(current).checked;
}

viewer.addEventListener("click", ({ target }) => {
  if (isBusy) return;
  if (target.dataset.step) turn(Number(target.dataset.step));
  if (target === pickButton) toggle();
  if ("forget" in target.dataset) alone(forget);
});

// On the document, because the focus leaves the dialog when a link inside it is replaced.
document.addEventListener("keydown", (event) => {
  if (!viewer.open || isBusy || event.altKey || event.metaKey) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step) turn(step);
  else if (event.key === " ") toggle();
  else if (["Delete", "Backspace"].includes(event.key)) alone(forget);
  else return;
  event.preventDefault();
});

viewer.addEventListener("close", () => {
  inside.replaceChildren();
  boxOf(current).focus();
});

const resumed = tiles().find((tile) => boxOf(tile).value === sessionStorage.getItem("view"));
sessionStorage.removeItem("view");
if (resumed) {
  view(resumed);
  note.append(document.querySelector("#status").textContent);
}
