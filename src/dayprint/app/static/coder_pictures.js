// A coder's pictures. They are fetched ahead and kept as elements, since nothing may be cached.
import { make } from "./elements.js";

const kept = new Map();
const small = (key) => `thumbnail?key=${key}`;
const large = (key) => `picture?key=${key}`;
const standIn = (key) => `${small(key)}#large`; // An element can be in one place only.
const closer = document.querySelector("#closer");

/** The image, once it can be drawn; or null. One that failed is tried again the next time. */
function load(address) {
  if (!kept.has(address)) {
    const image = make("img", { src: address, alt: "" });
    const failed = () => (kept.delete(address), null);
    kept.set(address, image.decode().then(() => image, failed));
  }
  return kept.get(address);
}

const addresses = ({ key, around }) => [...around.map((one) => small(one.key)), standIn(key), large(key)];

/** Fetch what the next photos need, and let go of all but that and what is on show. */
export function fetchAhead(task) {
  const wanted = [task, ...task.upcoming].flatMap(addresses);
  for (const address of kept.keys()) if (!wanted.includes(address)) kept.delete(address);
  wanted.forEach(load);
}

function neighbour({ key, when }, image, isDrawn) {
  const button = make("button", { disabled: isDrawn || !image });
  button.append(image ?? "", make("span", { textContent: when }));
  button.onclick = () => {
    const shown = closer.querySelector("img");
    shown.onerror = () => Object.assign(shown, { onerror: null, src: small(key) });
    shown.src = large(key);
    closer.querySelector("span").textContent = `${when}. This is not the photo to code.`;
    closer.showModal();
  };
  const item = make("li", { className: isDrawn ? "drawn" : "" });
  item.append(button);
  return item;
}

/** The thumbnail stands in until the original is there, and stays if that is out of reach. */
async function enlarge(thumbnail, key) {
  const image = await load(large(key));
  if (!thumbnail.isConnected) return;
  document.querySelector("#small").hidden = Boolean(image);
  if (image) thumbnail.replaceWith(Object.assign(image, { alt: thumbnail.alt }));
}

/** A function that puts the task's pictures on the page at once, and says if its own is there. */
export async function prepare({ key, around }) {
  const images = await Promise.all(around.map((one) => load(small(one.key))));
  const thumbnail = await load(standIn(key));
  if (thumbnail) thumbnail.alt = "The photo to code";
  return () => {
    const items = around.map((one, index) => neighbour(one, images[index], one.key === key));
    document.querySelector("#around").replaceChildren(...items);
    document.querySelector("#photo").replaceChildren(thumbnail ?? "This photo cannot be shown.");
    if (thumbnail) enlarge(thumbnail, key);
    return Boolean(thumbnail);
  };
}

closer.addEventListener("close", () => closer.querySelector("img").removeAttribute("src"));
