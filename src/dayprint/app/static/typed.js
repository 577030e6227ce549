// What is typed in a page's other forms outlasts the reload that follows a change.
const texts = () => [...document.querySelectorAll("main input:not([type]), main [type=search]")];

/** By what its form is about, and not by its place, which the change may have moved. */
function nameOf(input) {
  const about = [...input.form.querySelectorAll("[type=hidden]")].map((hidden) => hidden.value);
  return JSON.stringify([input.form.getAttribute("action"), input.name, about]);
}

export function keepTyped(sent) {
  const isKept = (input) => input.form && input.form !== sent && !input.closest("dialog");
  const typed = texts().filter((input) => isKept(input) && input.value !== input.defaultValue);
  sessionStorage.setItem("typed", JSON.stringify(typed.map((input) => [nameOf(input), input.value])));
}

// It may hold names, so it stays in the browser's storage no longer than the reload takes.
const kept = new Map(JSON.parse(sessionStorage.getItem("typed")));
sessionStorage.removeItem("typed");
for (const input of texts()) {
  if (input.form && kept.has(nameOf(input))) input.value = kept.get(nameOf(input));
}
