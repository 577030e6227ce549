// Send forms as JSON, ask where the server says to, and show the page afresh.
import { picked } from "./selection.js";
import { request, say } from "./server.js";

const question = document.querySelector("#question");
let isBusy = false;

function fields(form, submitter) {
  const data = new FormData(form, submitter);
  const chosen = "picked" in form.dataset ? picked().map((box) => box.value) : data.getAll("picked");
  return { ...Object.fromEntries(data), picked: chosen };
}

async function post(address, body) {
  say("Working…", "busy");
  const headers = { "Content-Type": "application/json" };
  const response = await request(address, { method: "POST", headers, body: JSON.stringify(body) });
  return response.json();
}

function agreed({ ask, about, yes }, isDanger) {
  say("");
  question.querySelector("h2").textContent = ask;
  question.querySelector(".about").textContent = about.replaceAll("\n", "\n\n");
  question.querySelector(".primary").textContent = yes;
  question.querySelector(".primary").classList.toggle("danger", isDanger);
  question.returnValue = "";
  question.showModal();
  return new Promise((resolve) => {
    question.onclose = () => resolve(question.returnValue === "yes");
  });
}

/** Whether the page is now being left. */
async function send(form, submitter) {
  const address = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  const body = fields(form, submitter);
  let reply = await post(address, body);
  if (reply.ask) {
    if (!(await agreed(reply, "danger" in form.dataset))) return false;
    reply = await post(address, { ...body, confirmed: true });
  }
  sessionStorage.setItem("done", reply.done);
  if (reply.go) location.replace(reply.go);
  else location.reload();
  return true;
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
