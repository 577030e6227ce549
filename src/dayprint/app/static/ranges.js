// A range of time starts out as the selection's, or else as the minute of the photo at hand.
import { picked } from "./selection.js";
import { atHand } from "./sheet.js";

/** Times are like 2026-03-02T09:00:30. Seconds are kept only if the range needs them. */
function fill(dialog, first, last, toTheSecond) {
  const { start, end, to_the_second: isExact } = dialog.querySelector("form").elements;
  isExact.value = toTheSecond;
  start.step = end.step = toTheSecond ? 1 : 60;
  [start.value, end.value] = [first, last].map((time) => (toTheSecond ? time : time.slice(0, 16)));
}

document.addEventListener("click", ({ target }) => {
  const { open, wholeDay } = target.dataset;
  if (wholeDay) fill(target.closest("dialog"), ...wholeDay.split(" "), false);
  const dialog = open && document.getElementById(open);
  if (!dialog?.querySelector("[data-range]")) return;
  const chosen = picked().map((box) => box.closest(".tile"));
  const times = (chosen.length ? chosen : [atHand()]).map((tile) => tile.dataset.time).sort();
  fill(dialog, times[0], times.at(-1), chosen.length > 0);
});
