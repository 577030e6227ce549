// Send forms as JSON, ask where the server says to, and show the page afresh.
import { make } from "./elements.js";
import { picked } from "./selection.js";
import { post, say } from "./server.js";
import { keepTyped } from "./typed.js";

const question = document.querySelector("#question");
let isBusy = false;

function fields(form, submitter) {
  const data = new FormData(form, submitter);
  const chosen = "picked" in form.dataset ? picked().map((box) => box.value) : data.getAll("picked");
  return { ...Object.fromEntries(data), picked: chosen };
}

async function replyTo(address, body) {
  const slow = setTimeout(say, 200, "Working…", "busy");
  return (await post(address, body).finally(() => clearTimeout(slow))).json();
}

function fieldset({ field, legend, options }) {
  const group = make("fieldset");
  group.append(make("legend", { textContent: legend }));
  options.forEach(([value, words], index) => {
    const label = make("label");
    label.append(make("input", { type: "radio", name: field, value, checked: index === 0 }), words);
    group.append(label);
  });
  return group;
}

/** The answer to each choice, or null if the user declines. */
function answers({ ask, about, yes, choices }, isDanger) {
  say("");
  question.querySelector("h2").textContent = ask;
  question.querySelector(".about").textContent = about.replaceAll("\n", "\n\n");
  question.querySelector(".choices").replaceChildren(...choices.map(fieldset));
  question.querySelector(".primary").textContent = yes;
  question.querySelector(".primary").classList.toggle("danger", isDanger);
  question.returnValue = "";
  question.showModal();
  return new Promise((resolve) => {
    const chosen = () => Object.fromEntries(new FormData(question.querySelector("form")));
    question.onclose = () => resolve(question.returnValue === "yes" ? chosen() : null);
  });
}

/** The server's reply to a change, or null if it asked first and the user declined. */
export async function change(address, body, isDanger = false) {
  const reply = await replyTo(address, body);
  if (!reply.ask) return reply;
  const chosen = await answers(reply, isDanger);
  return chosen && replyTo(address, { ...body, ...reply.with, ...chosen, confirmed: true });
}

/** Whether the page is now being left. */
async function send(form, submitter) {
  const address = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  const reply = await change(address, fields(form, submitter), "danger" in form.dataset);
  if (reply) showAfresh(reply, form);
  return Boolean(reply);
}

export function showAfresh(reply, form) {
  if (!reply.go) keepTyped(form);
  sessionStorage.setItem("done", reply.done);
  // To this very page, a browser would only scroll.
  const onward = new URL(reply.go ?? "", location);
  if (onward.pathname + onward.search !== location.pathname + location.search) location.replace(onward);
  else location.reload();
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  if (isBusy) return;
  isBusy = true;
  const fault = form.querySelector(".fault");
  fault?.replaceChildren();
  try {
    isBusy = await send(form, event.submitter);
  } catch (error) {
    isBusy = false;
    say(fault ? "" : error.message, "fault");
    fault?.replaceChildren(error.message);
  }
});

document.addEventListener("click", ({ target }) => {
  if (target.dataset.open) document.getElementById(target.dataset.open).showModal();
  if ("close" in target.dataset) target.closest("dialog").close();
});

say(sessionStorage.getItem("done") ?? "", "done");
sessionStorage.removeItem("done");
