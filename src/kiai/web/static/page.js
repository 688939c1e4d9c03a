// What every page shares: posting, messages, redrawing without losing what is typed, and tools.

import { remembered, submitterOf } from "./browser.js";
import "./finder.js";
import "./home.js";
import { exchange, post } from "./requests.js";
import { alone } from "./taps.js";
import "./typing.js";

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

/** Listens on the document, so that it holds for elements that are redrawn. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

/** The page sends such a form itself. `handle` is given it, and the button that was pressed. */
export function onSubmit(selector, handle) {
  on("submit", selector, (form, event) => {
    event.preventDefault();
    handle(form, submitterOf(event));
  });
}

/** A command is given by a form, with its fields, or by a button, with those that it carries. */
export function onCommand(give) {
  onSubmit("[data-command]", (form, button) => give(form, form, { ...fieldsOf(form), ...(button?.name && { [button.name]: button.value }) }));
  on("click", "button[data-command]", (button, { defaultPrevented: isCalledOff }) => isCalledOff || give(button, button.form, JSON.parse(button.dataset.fields ?? "{}")));
}

/** The form as it is now on the page, which may have been redrawn. */
export const current = (form) => document.getElementById(form.getAttribute("id")) ?? form;

export function make(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

let toastTimer;
export function toast(text) {
  // Whatever is outside an open dialog is dimmed, and silent to a screen reader.
  const holder = $("dialog[open]") ?? document.body;
  if ($("#toast").parentElement !== holder) holder.append($("#toast"));
  $("#toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("#toast").textContent = ""), 4000 + 50 * text.length);
}

/** Resolves to the answer, as JSON or text. Throws an Error with the server's own words. */
export async function ask(url, body) {
  return (await (body === undefined ? exchange(url) : post(url, body))).answer;
}

export function posted(form, submitter) {
  const fields = new URLSearchParams(new FormData(form));
  if (submitter?.name) fields.append(submitter.name, submitter.value);
  return fields;
}

export function fieldsOf(form) {
  const fields = Object.fromEntries(new FormData(form));
  for (const { name } of $$("[data-kind=several] input", form)) fields[name] = new FormData(form).getAll(name);
  return fields;
}

export function showTrouble(trouble) {
  if ($("#offline").textContent !== trouble) Object.assign($("#offline"), { textContent: trouble, hidden: !trouble });
}

/** Shows a failure beside the form that caused it, if that is still in sight. */
export function reporting(form, work) {
  const place = () => form && $(".error[role=alert]", current(form));
  return alone(async () => {
    if (place()) place().textContent = "";
    const slow = setTimeout(() => toast("Waiting for Kiai to answer…"), 3000);
    try {
      return await work();
    } catch (error) {
      if (place()?.parentElement.offsetParent) place().textContent = error.message;
      else toast(error.message);
      place()?.closest("form").elements[error.field]?.focus?.();
      place()?.scrollIntoView({ block: "nearest" });
      return error;
    } finally {
      clearTimeout(slow);
    }
  });
}

const isTick = (field) => field.type === "checkbox" || field.type === "radio";

function keyOf(element) {
  const owner = element.form ?? element.closest("[id]");
  const own = element.name ? [element.name, isTick(element) && element.value] : element.textContent;
  return JSON.stringify([owner?.getAttribute("id"), owner?.dataset.keep, element.closest(".ask")?.dataset.keep, own]);
}

function isEdited(field) {
  if (field.type === "file") return false;
  if (isTick(field)) return field.checked !== field.defaultChecked;
  if (!field.options) return field.value !== field.defaultValue;
  if (field.closest("#gm_tools details[open]") && !field.querySelector("[selected]")) return true;
  return field.selectedIndex !== Math.max(0, [...field.options].findIndex((o) => o.defaultSelected));
}

/** Replaces an element's content, keeping what was opened, focused and `typed` in it. */
export function redraw(element, html, typed = isEdited) {
  const fields = () => $$("input, select, textarea", element);
  const controls = () => $$("input, select, textarea, button, summary", element);
  const edited = new Map(fields().filter(typed).map((field) => [keyOf(field), field]));
  const folds = new Map($$("details[id]", element).map((fold) => [fold.id, fold.open]));
  const focused = element.contains(document.activeElement) && document.activeElement;
  const [focusKey, focusPlace] = focused ? [keyOf(focused), controls().indexOf(focused)] : [];

  element.innerHTML = html;
  for (const fold of $$("details[id]", element)) fold.open = folds.get(fold.id) ?? fold.open;
  for (const field of fields()) {
    const old = edited.get(keyOf(field));
    if (old) Object.assign(field, isTick(field) ? { checked: old.checked } : { value: old.value });
    if (field.selectedIndex < 0) field.required = true;
  }
  return () => {
    // A toggle such as Hide comes back under other words.
    const toggled = focused.closest?.(".menu") && controls()[focusPlace];
    const again = controls().find((each) => keyOf(each) === focusKey) ?? (toggled || null);
    again?.focus({ preventScroll: true });
    if (again && focused.selectionStart != null) {
      again.setSelectionRange(focused.selectionStart, focused.selectionEnd);
    }
  };
}

const root = document.documentElement;
root.dataset.theme = remembered("theme") ?? "";
on("click", "[data-theme-switch]", () => {
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = remembered("theme", isDark ? "light" : "dark");
});

on("click", "[data-confirm]", (button, event) => {
  if (!confirm(button.dataset.confirm)) event.preventDefault();
});

// Browsers withhold the clipboard API from plain HTTP, but not this.
on("click", "[data-copy]", (button) => {
  $("[readonly]", button.closest(".card")).select();
  if (document.execCommand("copy")) button.textContent = "Copied";
});

onSubmit("[data-tool]", (form) => {
  $("output", form).textContent = "";
  reporting(form, async () => {
    $("output", form).textContent = (await ask(form.action, posted(form))).lines.join("\n");
  });
});

on("input", "[data-filters]", async (search) => {
  const words = search.value;
  search.scrollIntoView({ block: "start" });
  await new Promise((typed) => setTimeout(typed, 150));
  if (words !== search.value) return;
  const found = await ask(`${search.dataset.filters}&${new URLSearchParams({ words })}`).catch((error) => toast(error.message));
  if (!found || words !== search.value) return;
  for (const item of $$("[data-ruling]")) item.hidden = !found.includes(item.dataset.ruling);
  $("#no-ruling").hidden = found.length > 0;
});
