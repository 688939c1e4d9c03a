// Making a character. The server works out what follows from the form, and this browser keeps it.

import { remembered } from "./browser.js";
import { $, $$, ask, on, onSubmit, posted, redraw, reporting } from "./page.js";
import { leaveFor } from "./taps.js";

const form = $("#wizard");
const memory = `wizard ${form.action}`;
let typing = null;
let asked = 0;

function countPoints() {
  for (const budget of $$("[data-total]")) {
    const left = $$("input[type=number]", budget).reduce((sum, field) => sum - field.value, Number(budget.dataset.total));
    $(".left", budget).textContent = left < 0 ? `${-left} too many` : `${left} left`;
    $(".left", budget).classList.toggle("over", left < 0);
  }
}

async function send(action, body = posted(form)) {
  clearTimeout(typing);
  const turn = ++asked;
  const { go, parts } = await ask(`${form.action}/${action}`, body);
  if (go) return leaveFor(go);
  if (turn !== asked) return;
  $(".launch .error").textContent = "";
  for (const [id, html] of Object.entries(parts)) redraw($(`#${id}`), html, () => false)();
  countPoints();
  remembered(memory, posted(form).toString());
}

function changed(field) {
  countPoints();
  clearTimeout(typing);
  if (field.name === "race" && form.real_dice?.checked) for (const rolled of $$(".stepper input")) rolled.value = "";
  if (field.matches("[data-redraws]")) return reporting(form, () => send("step/redraw"));
  asked++;
  remembered(memory, posted(form).toString());
  typing = setTimeout(() => send("look").catch((error) => ($(".launch .error").textContent = error.message)), 250);
}

on("input", "#wizard", (_, { target }) => changed(target));

on("click", "[data-step]", (button) => {
  const field = $("input", button.parentElement);
  field.value = Math.min(field.max, Math.max(field.min, Number(field.value) + Number(button.dataset.step)));
  changed(field);
});

on("focusin", ".stepper input", (field) => field.select());

onSubmit("#wizard", (_, button) => reporting(form, () => send(button?.value ?? "look")));

// It is kept after they have asked to join, in case they want changes or are turned down.
if (location.search) remembered(memory, "");
history.replaceState(null, "", location.pathname);
countPoints();
if (remembered(memory)) reporting(form, () => send("step/redraw", new URLSearchParams(remembered(memory))));
