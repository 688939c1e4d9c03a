// Finding one of the GM's tools: by typing, from a fighter's card, or from their figure.

import { stage } from "./choosing.js";
import { $, $$, on } from "./page.js";

const search = $("#find-tool");
let isWanted = null;

/** Only an open tool shows, unless some are being looked for. */
function showTools() {
  for (const tool of $$("#gm_tools > details")) tool.classList.toggle("found", Boolean(isWanted?.(tool)));
}

function lookFor(test) {
  isWanted = test;
  showTools();
}

function byTheSearch(tool) {
  const text = [tool.id, ...$$("summary, button, [name=command] option", tool).map((each) => each.textContent)].join(" ").toLowerCase();
  return search.value.toLowerCase().split(/\s+/).every((word) => text.includes(word));
}

function open(tool) {
  tool.open = true;
  tool.scrollIntoView({ block: "nearest" });
  $("input:not([type=hidden]), select:not([name=who]), button", tool).focus({ preventScroll: true });
}

for (const type of ["focus", "input"]) search.addEventListener(type, () => lookFor(byTheSearch));
search.addEventListener("keydown", ({ key }) => key === "Enter" && search.value && $("#gm_tools .found") && setTimeout(open, 0, $("#gm_tools .found")));
on("click", "#add-something", () => lookFor((tool) => /^tool-(add|recruit)/.test(tool.id)));
if (document.activeElement === search) lookFor(byTheSearch);
document.addEventListener("news", showTools);

on("click", "[data-tool]", ({ dataset }) => {
  const tool = $(`#tool-${dataset.tool}`);
  $("[name=who]", tool).value = dataset.who;
  open(tool);
});

on("contextmenu", "#field", (field, event) => {
  const { name } = stage.under(event);
  const menu = name && $$("#roster .menu").find((each) => $("[name=who]", each).value === name);
  if (!menu) return;
  event.preventDefault();
  for (const fold of [menu, menu.parentElement.closest("details")]) fold?.setAttribute("open", "");
  menu.scrollIntoView({ block: "nearest" });
  $("summary", menu).focus({ preventScroll: true });
});
