// Choose a label by its key, by a click, or by some of its words after "/".
// The panel that is showing then sends a "label" event, whose detail is { field, label, at }.
// `at` is when the key was pressed, which may be well before the page hears of it.
const buttons = (panel) => [...panel.querySelectorAll("li button")];
const matches = (panel) => buttons(panel).filter((button) => !button.parentNode.hidden);
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const showing = () => [...document.querySelectorAll(".label-keys")].find((one) => one.offsetParent);

/** Show `label` as the one that is given now. Null stands for none. */
export function markLabel(panel, label) {
  for (const button of buttons(panel)) button.ariaPressed = button.value === label;
}

/** A label that had no key takes the next spare one, and joins the others that have. */
export function giveKey(panel, label) {
  const all = buttons(panel);
  const button = all.find((one) => one.value === label);
  const [key] = panel.dataset.spare;
  if (!key || !button || button.dataset.key) return;
  all.find((one) => !one.dataset.key).parentNode.before(button.parentNode);
  button.dataset.key = button.querySelector("kbd").textContent = key;
  panel.dataset.spare = panel.dataset.spare.slice(1);
}

function choose(panel, button, at) {
  endSearch(panel);
  const detail = { field: panel.dataset.field, label: button.value, at };
  panel.dispatchEvent(new CustomEvent("label", { bubbles: true, detail }));
}

function propose(panel, button) {
  panel.querySelector(".proposed")?.classList.remove("proposed");
  button?.classList.add("proposed");
  button?.scrollIntoView({ block: "nearest" });
}

function filter(panel, typed) {
  const words = plain(typed).split(/\s+/).filter(Boolean);
  for (const button of buttons(panel)) {
    const label = plain(button.value);
    button.parentNode.hidden = !words.every((word) => label.includes(word));
  }
  const found = matches(panel);
  const isExact = (button) => plain(button.value).split(";").at(-1).trim() === words.join(" ");
  propose(panel, words.length ? (found.find(isExact) ?? found[0]) : null);
  panel.querySelector(".none").hidden = found.length > 0;
}

function endSearch(panel) {
  const box = panel.querySelector("input");
  box.blur();
  if (box.value) filter(panel, (box.value = ""));
  propose(panel, null);
  panel.querySelector("ul").scrollTop = 0; // The labels that have keys come first.
}

/** Whether the key meant something. */
function whileSearching(panel, { key, timeStamp }) {
  const proposed = panel.querySelector(".proposed");
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  const found = matches(panel);
  if (step) propose(panel, found[found.indexOf(proposed) + step] ?? proposed);
  else if (key === "Enter" && proposed) choose(panel, proposed, timeStamp);
  else if (key === "Escape") endSearch(panel);
  else return false;
  return true;
}

/** On a keyboard with another alphabet, the Latin letter in that place counts. */
function keyOf({ key, code }) {
  const isOtherLetter = /^\p{L}$/u.test(key) && !/^\p{Script=Latin}$/u.test(key);
  return (isOtherLetter ? code.replace("Key", "") : key).toLowerCase();
}

function whileCoding(panel, event) {
  if (event.target.matches("input:not([type=checkbox]), select, textarea")) return false;
  const button = buttons(panel).find((one) => one.dataset.key === keyOf(event));
  if (event.key === "/") panel.querySelector("input").focus();
  else if (!button) return false;
  else if (!event.repeat) choose(panel, button, event.timeStamp); // A held key counts once.
  return true;
}

function listen(event) {
  const panel = showing();
  const isShortcut = event.ctrlKey || event.altKey || event.metaKey;
  if (!panel || isShortcut || event.isComposing || document.querySelector("dialog[open]")) return;
  const isSearching = event.target === panel.querySelector("input");
  if (isSearching ? whileSearching(panel, event) : whileCoding(panel, event)) {
    event.preventDefault();
    event.stopPropagation();
  }
}

// Before the page's own listeners, which must not also act on the Enter that ends a search.
document.addEventListener("keydown", listen, { capture: true });

document.addEventListener("input", ({ target }) => {
  const panel = target.closest(".label-keys");
  if (panel) filter(panel, target.value);
});

// The focus stays where it is, or a later Space would press the button again.
document.addEventListener("mousedown", (event) => {
  if (event.target.closest(".label-keys li")) event.preventDefault();
});

document.addEventListener("click", ({ target, detail: clicks, timeStamp }) => {
  const button = target.closest(".label-keys li button");
  if (button && clicks < 2) choose(button.closest(".label-keys"), button, timeStamp);
});
