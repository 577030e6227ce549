// Talk to the server, and tell the user how it went.
const status = document.querySelector("#status");
let fading;

/** The response, or an Error with the server's own plain message. */
export async function request(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("dayprint does not answer. Has it been stopped?");
  });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  return response;
}

export function post(address, body) {
  const headers = { "Content-Type": "application/json" };
  return request(address, { method: "POST", headers, body: JSON.stringify(body) });
}

/** Good news fades; a fault, or work in progress, stays until something replaces it. */
export function say(message, kind = "") {
  clearTimeout(fading);
  status.textContent = message;
  status.className = kind;
  if (kind === "done") fading = setTimeout(say, 6000, "");
}

status.addEventListener("click", () => say(""));
// A page that Back brings out of the browser's memory may show what has been forgotten since.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
