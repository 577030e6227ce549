// Add the photos of the next or the previous page to this one, which so keeps its selection.
import { request } from "./server.js";

const links = (within, step) => within.querySelectorAll(`[rel="${step > 0 ? "next" : "prev"}"]`);
const groups = (within) => [...within.querySelectorAll(".group")];
const idOf = (tile) => tile.querySelector("input").value;

for (const group of groups(document)) group.dataset.address = location.href;

/** Whether there was such a page. */
export async function addPage(step) {
  const [link] = links(document, step);
  if (!link) return false;
  const page = new DOMParser().parseFromString(await (await request(link.href)).text(), "text/html");
  const had = new Set([...document.querySelectorAll(".tile")].map(idOf));
  for (const tile of page.querySelectorAll(".tile")) if (had.has(idOf(tile))) tile.remove();
  const added = groups(page).filter((group) => group.querySelector(".tile"));
  for (const group of added) group.dataset.address = link.href;
  if (step > 0) groups(document).at(-1).after(...added);
  else groups(document)[0].before(...added);

  const [further] = links(page, step);
  for (const old of links(document, step)) {
    old.parentNode.querySelector("span")?.replaceChildren("Several pages");
    if (further) old.href = further.getAttribute("href");
    else old.remove();
  }
  return true;
}

/** So that a reload shows this photo's page. */
export function stayWith(tile) {
  history.replaceState(null, "", tile.closest(".group").dataset.address);
}
