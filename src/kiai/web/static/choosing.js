// Finding a choice: the question's screens, and taps on the stage that fill in their forms.

import { $, $$, on } from "./page.js";
import { quoteSoon } from "./quotes.js";
import { Stage } from "./stage.js";
import { pressed } from "./taps.js";

const FIRST = "verbs";

export const stage = new Stage($("#arena"));
let opened = FIRST;

const screen = () => document.getElementById(opened);
const openForm = () => (screen()?.matches("form") ? screen() : null);
const placeTool = () => $("#gm_tools details[open] [data-place]")?.closest("details");
export const isOpen = (form) => opened === form?.getAttribute("id");
export const isAtTheStart = () => opened === FIRST;

/** The stage then serves the open question again. */
export const closePlaceTool = () => placeTool()?.removeAttribute("open");

/** The field that a tap on the map fills: in the GM's tool, or in the open form. */
function placeField() {
  const within = placeTool() ?? openForm();
  return within && $("[data-place]", within);
}

function refreshMap() {
  const field = placeField()?.closest("details:not([open])") ? null : placeField();
  $("#table").classList.toggle("placing", Boolean(field));
  const typed = field && $("input", field).value.match(/-?\d+/g)?.map(Number);
  stage.look({ reach: field && JSON.parse(field.dataset.place), chosen: typed?.length === 2 ? typed : null });
}

export function openScreen(id = FIRST) {
  opened = document.getElementById(id) ? id : FIRST;
  for (const each of $$("#question .screen")) each.hidden = each.getAttribute("id") !== opened;
  $(".ask")?.classList.toggle("explained", Boolean($("#asides [name=explain]")?.checked));
  quoteSoon(screen());
  refreshMap();
}

export const reopenScreen = () => openScreen(opened);

function aimAt(name) {
  const forms = openForm() ? [openForm()] : $$(".verb-form");
  const choices = openForm() ? ".target, .others option, [data-kind=target] :is(input, option)" : ":is(.target, .others option):not([data-ally])";
  const choice = forms.flatMap((form) => $$(choices, form)).find(({ value }) => value === name);
  if (!choice) return false;
  openScreen(choice.form.getAttribute("id"));
  Object.assign(choice, { selected: true, checked: true });
  choice.closest("details")?.setAttribute("open", "");
  const button = choice.matches("option") ? $(".others button, .go", choice.form) : choice;
  for (const each of $$(".aimed")) each.classList.remove("aimed");
  button.classList.add("aimed");
  button.focus();
  return true;
}

function goTo(point) {
  const field = placeField() ?? (openForm() ? null : $(".verb-form > [data-place]"));
  if (!field) return;
  const input = $("input", field);
  input.value = point.join(", ");
  field.closest("details")?.setAttribute("open", "");
  openScreen(placeTool() ? opened : input.form.getAttribute("id"));
}

on("click", "#field", (field, event) => {
  const { name, point } = stage.under(event);
  if (name && !placeTool() && (aimAt(name) || !placeField())) return;
  if (point) goTo(point);
});

function follow(button) {
  const left = opened;
  // A key says what its form will spend, so a change that was backed out of must not linger.
  openForm()?.reset();
  closePlaceTool();
  openScreen(button.dataset.opens);
  const first = "back" in button.dataset ? $(`[data-opens="${left}"]`, screen()) : $(".key, .go", screen());
  first.focus({ preventScroll: true });
  ($(".placing #arena") ?? screen()).scrollIntoView({ block: "nearest" });
}

// A key that is pressed from the keyboard opens at once, since more keys may be on their way.
on("click", "[data-opens]", (button, { detail }) => (detail ? pressed(button, () => button.isConnected && follow(button)) : follow(button)));

on("click", "[data-point]", (button) => {
  $("input", button.parentElement).value = button.dataset.point;
  reopenScreen();
});

on("input", ".verb-form, #gm_tools [data-place], #asides [name=explain]", reopenScreen);
on("keydown", "#question .screen", (open, event) => {
  const targets = $$(".target", open);
  if (event.key === "Escape") $("[data-back]", open)?.click();
  // Enter in a field would otherwise fire at whoever is listed first.
  if (event.key === "Enter" && event.target.matches("input") && targets.length > 1) {
    event.preventDefault();
    ($(".aimed", open) ?? targets[0]).focus();
  }
});

on("submit", "#asides", (form, event) => event.preventDefault());

document.addEventListener(
  "toggle",
  ({ target }) => {
    if ($("[data-place]", target)) refreshMap();
    if (target.id === "own-words" && target.open && target.contains(document.activeElement)) $("input", target).focus();
  },
  true,
);
