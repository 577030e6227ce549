// Search by a photo from a file. The server gives it a key, which goes in the page's address.
import { make } from "./elements.js";
import { request, say } from "./server.js";

const form = document.querySelector("#search");
const chooser = form?.querySelector("[type=file]");

async function searchByPhoto() {
  const [photo] = chooser.files;
  if (!photo) return;
  say("Searching…", "busy");
  try {
    if (!photo.size) throw new Error("That file is empty.");
    const headers = { "Content-Type": "application/octet-stream" };
    const response = await request("search-by-photo", { method: "POST", headers, body: photo });
    const asked = { ...Object.fromEntries(new FormData(form)), ...(await response.json()), words: "" };
    location.assign(`search?${new URLSearchParams(asked)}`);
  } catch (error) {
    const note = make("p", { className: "note warning", role: "alert" });
    note.append(error.message);
    document.querySelector("#found .note")?.remove();
    document.querySelector("#found").prepend(note);
    say("");
  }
  chooser.value = ""; // Or choosing the same file again would do nothing.
}

chooser?.addEventListener("change", searchByPhoto);
form?.addEventListener("submit", () => say("Searching…", "busy"));
