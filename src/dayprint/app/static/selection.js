// Which photos, faces or people are selected.
const CHOICE = ".tile input, [data-choice]";
const bar = document.querySelector("#selection");
let anchor = null;

const choices = (within = document) => [...within.querySelectorAll(CHOICE)];
export const picked = () => choices().filter((box) => box.checked);
export const canPick = bar !== null;

/** Select or deselect one; with `extend`, also all between it and the last one touched. */
export function pick(box, checked, extend = false) {
  const all = choices();
  const from = extend && all.includes(anchor) ? anchor : box;
  const [first, last] = [all.indexOf(from), all.indexOf(box)].sort((a, b) => a - b);
  anchor = box;
  pickAll(all.slice(first, last + 1), checked);
}

export function pickAll(boxes, checked) {
  for (const box of boxes) box.checked = checked && canPick;
  if (!canPick) return;
  bar.querySelector("output").value = picked().length;
  bar.hidden = picked().length === 0;
  for (const all of document.querySelectorAll("[data-all]")) {
    const states = choices(all.closest("section")).map((box) => box.checked);
    all.checked = states.every(Boolean);
    all.indeterminate = !all.checked && states.some(Boolean);
  }
}

export const clear = () => pickAll(choices(), false);

document.addEventListener("click", ({ target, shiftKey }) => {
  if (target.matches(CHOICE)) pick(target, target.checked, shiftKey);
  if (target.matches("[data-all]")) pickAll(choices(target.closest("section")), target.checked);
  if (target.matches("[data-clear]")) clear();
});
