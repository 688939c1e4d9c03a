// A page whose forms are posted without leaving it. What is in #live is then fetched again.

import { $, ask, current, make, on, onSubmit, posted, redraw, reporting, toast } from "./page.js";
import { leaveFor } from "./taps.js";

let refreshes = 0;

export async function refresh(address = $("main").dataset.source ?? location.href) {
  const turn = ++refreshes;
  const page = new DOMParser().parseFromString(await ask(address), "text/html");
  if (turn === refreshes) redraw($("#live"), $("#live", page).innerHTML)();
}

/** Does what the server has said is next. */
export async function carryOn({ go, told = [], notes = [], undo, show }, form) {
  if (go) return leaveFor(go);
  if (form) current(form).reset();
  toast([...told, ...notes].join("\n"));
  if (undo) {
    Object.assign($("#undo"), { action: undo.address, hidden: false });
    $("#undo span").textContent = undo.words;
  }
  // The change is made, so a failure here must not look like a refusal of it.
  await refresh().catch(() => toast("That is done, but this page could not be brought up to date."));
  document.getElementById(show)?.scrollIntoView({ block: "nearest" });
}

onSubmit("[data-post]", (form, button) => {
  const address = button?.getAttribute("formaction") ?? form.action;
  reporting(form, async () => carryOn(await ask(address, posted(form, button)), form));
});

on("reset", "#undo", (bar) => (bar.hidden = true));

async function upload(input, file, query = {}) {
  const error = document.getElementById(input.getAttribute("aria-describedby"));
  const most = Number(input.dataset.most);
  const offer = (words, slips, kind) => Object.assign(make("button", words, kind), { onclick: () => upload(input, file, { ...query, slips }) });
  error.textContent = "";
  try {
    if (file.size > most) throw new Error(`${file.name} is over the limit of ${most / 1e6} MB.`);
    const answer = await ask(`${input.dataset.upload}?${new URLSearchParams(query)}`, file);
    const name = answer.asks && prompt(answer.asks);
    if (name) await upload(input, file, { ...query, name });
    else if (!answer.asks) await carryOn(answer);
  } catch (failure) {
    error.textContent = failure.message;
    if (failure.opens !== undefined) error.append("\n", offer("Open it mended", "mend", "go"), " ", failure.opens ? offer("Open it as it is", "keep") : "");
  }
}

on("change", "[data-upload]", async (input) => {
  // A redrawn page cannot be given the file again, so the input lets go of it first.
  const [file] = input.files;
  input.value = "";
  if (file) await upload(input, file);
});

addEventListener("pageshow", ({ persisted }) => persisted && refresh().catch(() => {}));
