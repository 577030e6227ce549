// A coder's page: a key answers the question on show, and the next one follows.
import { fetchAhead, prepare } from "./coder_pictures.js";
import { giveKey, markLabel } from "./label_keys.js";
import { post, request, say } from "./server.js";

const PATIENCE_MS = 500;
const QUIET_MS = 40;
const NOT_FOUND = 404;
const part = (selector) => document.querySelector(selector);
const panels = [...document.querySelectorAll(".label-keys")];
const tabs = [...document.querySelectorAll("#fields button")];
const nextFrame = () => new Promise(requestAnimationFrame);

let task = null; // The photo on show. Null once every one is coded.
let field;
let isMoving = false;
let shownAt = Infinity; // A key that was pressed before this was not meant for the photo on show.
let lastKeyAt = 0;
let saves = Promise.resolve(true); // In turn. After one that fails, the rest are not tried.

const fields = () => [...task.answers.keys()];
const panelOf = (name) => panels.find((one) => one.dataset.field === name);

/** A key that bounces, or a flurry of them, is spent before the next photo comes. */
async function quietKeys() {
  const left = () => lastKeyAt + QUIET_MS - performance.now();
  while (left() > 0) await new Promise((resolve) => setTimeout(resolve, left()));
}

function ask(name) {
  const isSearching = document.activeElement.matches(".label-keys input");
  field = name;
  for (const panel of panels) panel.hidden = panel !== panelOf(name);
  if (isSearching) panelOf(name).querySelector("input").focus(); // Or its letters would be answers.
  markLabel(panelOf(name), task.answers.get(name));
  for (const tab of tabs) {
    tab.hidden = !task.answers.has(tab.value);
    tab.ariaCurrent = tab.value === name;
    tab.querySelector("span").textContent = task.answers.get(tab.value) ?? "";
  }
}

function showProgress({ coded, total, passed }) {
  Object.assign(part("progress"), { max: total, value: coded });
  const count = `${coded.toLocaleString("en")} of ${total.toLocaleString("en")} coded`;
  part("#count").textContent = passed ? `${count}, ${passed} passed over` : count;
  part("#number").max = total;
  part("#finished h1").textContent = total ? "Every photo is coded" : "No photo is left to code";
}

async function fetchAndShow(query, fromTheEnd) {
  const reply = await (await request(`task?${new URLSearchParams(query)}`)).json();
  if (reply.labels !== part("main").dataset.labels) {
    location.reload(); // The fields or their labels have changed since the page was opened.
    return new Promise(() => {});
  }
  const showPictures = reply.task && (await prepare(reply.task));
  await quietKeys();
  await nextFrame(); // What follows is drawn before the browser takes another key.
  task = reply.task && { ...reply.task, answers: new Map(reply.task.answers) };
  showProgress(reply);
  part("#finished").hidden = Boolean(task);
  part("#stage").hidden = part("#answers").hidden = !task;
  part("#stage").dataset.key = task?.key ?? "";
  shownAt = showPictures?.() ? performance.now() : Infinity;
  if (!task) return;
  part("#number").value = task.number;
  const open = fields().find((name) => task.answers.get(name) === null);
  ask(fromTheEnd ? fields().at(-1) : (open ?? fields()[0]));
  fetchAhead(task);
}

/** Leave the photo, but only once its answers are saved. */
async function go(query, fromTheEnd = false) {
  if (isMoving) return;
  part("main").ariaBusy = isMoving = true;
  const slow = setTimeout(say, PATIENCE_MS, "Working…", "busy");
  try {
    if (await saves) await fetchAndShow(query, fromTheEnd);
  } catch (error) {
    say(error.message, "fault");
  }
  clearTimeout(slow);
  if (part("#status.busy")) say("");
  part("main").ariaBusy = isMoving = false;
}

async function save(answered, name, label) {
  try {
    await post("answer", { key: answered.key, field: name, label });
  } catch (error) {
    say(`Not saved: “${label}”. ${error.message}`, "fault");
    if (error.status === NOT_FOUND) {
      go({ key: answered.key }); // The photo was forgotten meanwhile, and must not stay on show.
      return true;
    }
    saves = Promise.resolve(true);
    shownAt = performance.now();
    ask(name);
    return false;
  }
  say("");
  answered.answers.set(name, label);
  const labels = [...answered.answers.values()].filter(Boolean).join(", ");
  part("#last").textContent = `Saved for photo ${answered.number}: ${labels}`;
  giveKey(panelOf(name), label);
  ask(field);
  return true;
}

/** To the photo's field before or after this one, if it has one. */
function stepField(step) {
  const name = task && fields()[fields().indexOf(field) + step];
  if (name) ask(name);
  return Boolean(name);
}

const MOVES = {
  back: () => stepField(-1) || go(task ? { key: task.key, move: "back" } : { move: "back" }, true),
  forward: () => task && (stepField(1) || go({ key: task.key, move: "forward" })),
  resume: () => go({}),
};

function move(name) {
  if (!isMoving) MOVES[name]();
}

document.addEventListener("label", ({ detail: { field: name, label, at } }) => {
  lastKeyAt = at;
  if (isMoving || at < shownAt) return;
  const answered = task;
  saves = saves.then((isSaved) => isSaved && save(answered, name, label));
  if (!stepField(1)) go({ key: task.key });
});

document.addEventListener("keydown", (event) => {
  const name = { ArrowLeft: "back", Backspace: "back", ArrowRight: "forward", End: "resume" }[event.key];
  const isShortcut = event.ctrlKey || event.altKey || event.metaKey;
  if (!name || isShortcut || event.target.matches("input") || part("dialog[open]")) return;
  event.preventDefault();
  move(name);
});

document.addEventListener("click", ({ target }) => {
  const tab = target.closest("#fields button");
  if (tab && !isMoving) ask(tab.value);
  if (target.dataset.move) move(target.dataset.move);
});

part("#jump").addEventListener("submit", (event) => {
  event.preventDefault();
  part("#number").blur();
  go({ number: part("#number").valueAsNumber });
});

part("#number").addEventListener("blur", () => {
  setTimeout(() => isMoving || (part("#number").value = task?.number ?? ""));
});

go({});
