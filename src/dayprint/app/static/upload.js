// Search by a photo from a file. The file stays chosen while the filters change.
import { clear } from "./selection.js";
import { request, say } from "./server.js";
import { enterAt } from "./sheet.js";

const form = document.querySelector("#search");
const chooser = form?.querySelector("[type=file]");

async function searchByPhoto() {
  const [photo] = chooser.files;
  if (!photo) return;
  form.elements.words.value = "";
  form.elements.words.placeholder = `Photos like ${photo.name}, or type words`;
  form.querySelector(".like")?.remove();
  if (!photo.size) return say("That file is empty.", "fault");
  say("Searching…", "busy");
  try {
    const response = await request(`search-by-photo?${new URLSearchParams(new FormData(form))}`, {
      method: "POST",
      headers: { "Content-Type": "application/octet-stream" },
      body: photo,
    });
    document.querySelector("#found").innerHTML = await response.text(); // Escaped by the server.
    enterAt(document.querySelector(".tile"));
    clear();
    say("");
  } catch (error) {
    say(error.message, "fault");
  }
}

chooser?.addEventListener("change", searchByPhoto);
form?.addEventListener("submit", (event) => {
  if (!chooser.files.length || form.elements.words.value.trim()) return say("Searching…", "busy");
  event.preventDefault();
  searchByPhoto();
});
