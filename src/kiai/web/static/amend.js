// The GM's dialog for going back into the story.

import { $, $$, ask, make, on, reporting } from "./page.js";

let entry = "";
let before = "";

export const entryInHand = () => entry;

/** The entry before which the GM's next edit is to go, if any. */
export const amendBefore = () => before;

function setBefore(revision) {
  before = revision;
  $("#amending").hidden = !revision;
  $("#amending b").textContent = revision;
}

function show(part, heading) {
  for (const each of ["ways", "preview"]) $(`#amend-${each}`).hidden = each !== part;
  $("#amend-heading").textContent = heading;
  if (!$("#amend").open) $("#amend").showModal();
}

export function showAmendment({ story, figures, skipped, stopped }) {
  const lines = story.map((line) => {
    const [word, kind] = line.startsWith("+") ? ["Now:", "comes"] : ["Was:", "goes"];
    return make("p", word + line.slice(1), kind);
  });
  $("#amend-preview > div").replaceChildren(
    ...figures.map((line) => make("p", line, "name")),
    ...(stopped ? [make("p", `${stopped} Play would go on from there.`, "banner")] : []),
    ...(skipped.length ? [make("p", `No longer asked: ${skipped.join(", ")}.`, "soft")] : []),
    ...(lines.length ? lines : [make("p", "The telling stays as it is.")]),
  );
  setBefore("");
  show("preview", "What would change");
}

function rollForm(line) {
  const [, number, words] = line.match(/^(\d+\.\d+) +(.*)/) ?? [];
  if (!number) return make("p", line, "soft");
  const form = $("#amend template").content.firstElementChild.cloneNode(true);
  form.roll.setAttribute("value", number);
  $("label span", form).textContent = words;
  return form;
}

on("click", "[data-amend]", (button) =>
  reporting(null, async () => {
    entry = button.dataset.amend;
    const { notes } = await ask(`/api/${$("#table").dataset.token}/line`, { line: `rolls ${entry}` });
    const told = $$(":scope > p, summary", button.parentElement);
    $("#amend-told").replaceChildren(...told.map((line) => make("p", line.textContent)));
    $("#amend-rolls").replaceChildren(...notes.map(rollForm));
    show("ways", `Amend entry ${entry}`);
  }),
);

on("click", "[data-amend-before]", () => {
  setBefore($("#amend").open ? entry : "");
  $("#amend").close();
  $("#amending").scrollIntoView({ block: "center" });
  $("#gm_tools summary").focus({ preventScroll: true });
});
