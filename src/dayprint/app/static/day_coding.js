// Code a day by key. Keys wait their turn, so that each acts on what the one before it left.
import { change } from "./changes.js";
import { make } from "./elements.js";
import { giveKey, markLabel } from "./label_keys.js";
import { clear, pickAll, picked } from "./selection.js";
import { say } from "./server.js";
import { atHand, cursor, enterAt, firstInSight } from "./sheet.js";
import { boxOf, tiles } from "./viewer.js";

const panel = document.querySelector("#coding");
const labels = panel.querySelector(".label-keys");
const groups = document.querySelector("#groups");
const waiting = [];
let left = JSON.parse(panel.dataset.left);
/** The event that "least sure next" led to. From there, coding goes on to the next least sure. */
let unsure = new URLSearchParams(location.search).has("unsure") ? cursor().dataset.key : null;
/** All that it has led to, also on the day's other pages. */
const offered = new Set(unsure ? JSON.parse(sessionStorage.getItem("offered")) : []);

const eventOf = (tile) => tile.closest(".group");
const tileOf = (key) => tiles().find((tile) => tile.dataset.key === key);
const isAt = (key) => eventOf(cursor()).contains(tileOf(key) ?? null);
const showLabel = () => markLabel(labels, eventOf(cursor()).dataset.label);

const dropWaiting = () => (waiting.splice(1).length ? " The keys typed after it were not used." : "");

function stayAt(tile) {
  enterAt(tile);
  boxOf(tile).focus({ preventScroll: true });
}

function goTo(tile) {
  stayAt(tile);
  const isFirst = tile === eventOf(tile).querySelector(".tile");
  (isFirst ? eventOf(tile) : tile).scrollIntoView({ block: isFirst ? "start" : "nearest" });
}

/** No key may act on the next page before the user has seen it. */
function leaveFor(address) {
  const done = document.querySelector("#status.done")?.textContent ?? "";
  sessionStorage.setItem("done", done + dropWaiting());
  location.assign(address);
  return new Promise(() => {});
}

function visit({ key, at }, more = {}) {
  if (tileOf(key)) return goTo(tileOf(key));
  const address = new URL(location);
  address.searchParams.delete("unsure");
  for (const [name, value] of Object.entries({ at, ...more })) address.searchParams.set(name, value);
  return leaveFor(address);
}

function goToEvent(step) {
  const all = [...groups.children];
  const onward = step > 0 ? all : all.reverse();
  const next = onward.slice(onward.indexOf(eventOf(cursor())) + 1).find((one) => "event" in one.dataset);
  const otherPage = document.querySelector(`[rel="${step > 0 ? "next" : "prev"}"]`);
  unsure = null;
  if (next) goTo(next.querySelector(".tile"));
  else if (otherPage) return leaveFor(otherPage.href);
}

/** An event that is left uncoded comes round again after all the others. */
function goToLeastSure() {
  if (!left.length) return say("Every event of this day is coded.", "done");
  if (left.every(({ key }) => offered.has(key))) offered.clear();
  const next = left.find(({ key }) => !offered.has(key));
  offered.add((unsure = next.key));
  sessionStorage.setItem("offered", JSON.stringify([...offered]));
  return visit(next, { unsure: 1 });
}

/** Keep the groups that are unchanged, and every picture, so that nothing is fetched again. */
function show(fresh) {
  const had = new Map([...groups.children].map((group) => [group.dataset.mark, group]));
  const pictures = new Map(tiles().map((tile) => [tile.dataset.key, tile.querySelector("img")]));
  const wanted = fresh.map(({ mark, html }) => {
    if (!html) return had.get(mark);
    const template = make("template", { innerHTML: html });
    return template.content.querySelector(".group"); // Escaped by the server's template.
  });
  for (const group of had.values()) if (!wanted.includes(group)) group.remove();
  wanted.forEach((group, index) => {
    if (group.isConnected) return;
    const images = [...group.querySelectorAll("img")].map((image) => {
      const slot = new Text();
      const { key } = image.closest(".tile").dataset;
      image.replaceWith(slot);
      return [slot, pictures.get(key) ?? image];
    });
    groups.insertBefore(group, groups.children[index] ?? null);
    for (const [slot, image] of images) slot.replaceWith(image);
  });
}

/** Make one step, show what it changed, and go on. */
async function step(act, label) {
  const [here, all] = [cursor(), tiles()];
  const { first, last } = eventOf(here).dataset;
  const chosen = picked().map((box) => box.value);
  const lastCoded = chosen.at(-1) ?? eventOf(here).querySelector(".tile:last-child").dataset.key;
  const wasUnsure = unsure && isAt(unsure) && !chosen.length;
  const reply = await change(panel.dataset.action, {
    act,
    label,
    day: panel.dataset.day,
    field: panel.dataset.field,
    key: here.dataset.key,
    event: [first, last],
    picked: chosen,
    page: [all[0].dataset.key, all.at(-1).dataset.key],
    shown: [...groups.children].map((group) => group.dataset.mark),
  });
  if (!reply) return say(dropWaiting(), "done");
  say(reply.done, "done");
  if (!reply.groups.length) return leaveFor(location.href);

  const now = cursor();
  show(reply.groups);
  left = reply.progress.left;
  panel.querySelector("#progress").value = reply.progress.words;
  if (label) giveKey(labels, label);
  stayAt(tileOf(now.dataset.key) ?? firstInSight());
  if (now !== here) return; // The user has moved on meanwhile.

  const isToggle = label && panel.dataset.field === "objects";
  if (isToggle) return pickAll(chosen.map(tileOf).map(boxOf), true);
  clear();
  if (reply.cursor) return visit(reply.cursor);
  // The cursor stays with its event, also when its photo has gone to the one before.
  if (act === "later" && eventOf(cursor()).dataset.last !== last) return goOnFrom(here.dataset.key);
  if (!["label", "confirm"].includes(act)) return;
  if (!wasUnsure) return goOnFrom(lastCoded);
  if (left.length) return goToLeastSure();
}

/** What was coded may have become one event with the next, which is then still to be coded. */
function goOnFrom(key) {
  stayAt(tileOf(key) ?? cursor());
  const after = cursor().nextElementSibling;
  return after ? goTo(after) : goToEvent(1);
}

const MOVES = { next: () => goToEvent(1), previous: () => goToEvent(-1), unsure: goToLeastSure };

async function inTurn(act, label) {
  if (waiting.push([act, label]) > 1) return;
  while (waiting.length) {
    const [act, label] = waiting[0];
    try {
      await (act in MOVES ? MOVES[act]() : step(act, label));
    } catch (error) {
      say(error.message + dropWaiting(), "fault");
    }
    waiting.shift();
    showLabel();
  }
}

document.addEventListener("label", ({ detail }) => inTurn("label", detail.label));
document.addEventListener("focusin", showLabel);
panel.addEventListener("mousedown", (event) => event.target.closest("[data-act]") && event.preventDefault());
panel.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-act]");
  if (button) inTurn(button.dataset.act);
});

stayAt(atHand());
showLabel();
