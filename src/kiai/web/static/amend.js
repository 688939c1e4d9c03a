// The GM's dialog for going back into the story.

import { $, $$, ask, make, on, reporting } from "./page.js";
import { ROOT } from "./requests.js";

let entry = "";
let before = "";

export const entryInHand = () => entry;

/** The entry before which the GM's next edit is to go, if any. */
export const amendBefore = () => before;

export function setBefore(revision) {
  before = revision;
  $("#amending").hidden = !revision;
  $("#amending b").textContent = revision;
}

function show(part, heading) {
  for (const each of ["ways", "preview"]) $(`#amend-${each}`).hidden = each !== part;
  $("#amend-heading").textContent = heading;
  if (!$("#amend").open) $("#amend").showModal();
}

export function showAmendment({ changes, figures, skipped, stopped }) {
  const lines = changes.map(({ comes, text }) => {
    const [word, kind] = comes ? ["Now:", "comes"] : ["Was:", "goes"];
    return make("p", `${word} ${text}`, kind);
  });
  $("#amend-preview > div").replaceChildren(
    ...figures.map((line) => make("p", line, "name")),
    ...(stopped ? [make("p", `${stopped} Play would go on from there.`, "banner")] : []),
    ...(skipped.length ? [make("p", `No longer asked: ${skipped.join(", ")}.`, "soft")] : []),
    ...(lines.length ? lines : [make("p", "The telling stays as it is.")]),
  );
  show("preview", "What would change");
}

function rollForm({ roll: number, text: words }) {
  const form = $("#amend template").content.firstElementChild.cloneNode(true);
  form.roll.setAttribute("value", number);
  $("label span", form).textContent = words;
  return form;
}

on("click", "[data-amend]", (button) =>
  reporting(null, async () => {
    entry = button.dataset.amend;
    const { notes, rolls } = await ask(`${ROOT}/api/${$("#table").dataset.token}/command`, { command: "rolls", fields: { entry } });
    const told = $$(":scope > p, .ledger > p:not(.soft)", button.parentElement);
    $("#amend-told").replaceChildren(...told.map((line) => make("p", line.textContent)));
    $("#amend-rolls").replaceChildren(...(rolls.length ? rolls.map(rollForm) : [make("p", notes[0], "soft")]));
    $("#amend-line").reset();
    $("#amend-line .error").textContent = "";
    show("ways", `Amend entry ${entry}`);
  }),
);

on("click", "[data-amend-before]", () => {
  setBefore($("#amend").open ? entry : "");
  $("#amend").close();
  $("#amending").scrollIntoView({ block: "center" });
  $("#find-tool").focus({ preventScroll: true });
});
