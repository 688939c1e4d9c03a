// What every page shares: posting, messages, redrawing without losing what is typed, and tools.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

/** Listens on the document, so that it holds for elements that are redrawn. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

export function make(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

export const UNREACHABLE = "Kiai cannot be reached. Try again in a moment.";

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
  const isJson = body?.constructor === Object;
  const response = await fetch(url, {
    method: body === undefined ? "GET" : "POST",
    headers: isJson ? { "content-type": "application/json" } : {},
    body: isJson ? JSON.stringify(body) : body,
  }).catch(() => {
    throw new Error(UNREACHABLE);
  });
  const sentJson = response.headers.get("content-type")?.includes("json");
  const answer = await (sentJson ? response.json() : response.text());
  if (!response.ok) throw new Error(answer.error ?? answer);
  return answer;
}

export const posted = (form, submitter) => new URLSearchParams(new FormData(form, submitter));

/** Shows a failure beside the form that caused it, if that is still in sight. */
export async function reporting(form, work) {
  const place = () => form && $(".error[role=alert]", document.getElementById(form.id) ?? form);
  if (place()) place().textContent = "";
  try {
    return await work();
  } catch (error) {
    if (place()?.parentElement.offsetParent) place().textContent = error.message;
    else toast(error.message);
  }
}

const isTick = (field) => field.type === "checkbox" || field.type === "radio";

function keyOf(element) {
  const owner = element.form ?? element.closest("[id]");
  const own = element.name ? [element.name, isTick(element) && element.value] : element.textContent;
  return JSON.stringify([owner?.getAttribute("id"), owner?.dataset.keep, own]);
}

function isEdited(field) {
  if (isTick(field)) return field.checked !== field.defaultChecked;
  if (!field.options) return field.value !== field.defaultValue;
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
root.dataset.theme = localStorage.theme ?? "";
on("click", "[data-theme-switch]", () => {
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = root.dataset.theme = isDark ? "light" : "dark";
});

on("click", "[data-confirm]", (button, event) => {
  if (!confirm(button.dataset.confirm)) event.preventDefault();
});

// Browsers withhold the clipboard API from plain HTTP, but not this.
on("click", "[data-copy]", (button) => {
  $("[readonly]", button.closest(".card")).select();
  if (document.execCommand("copy")) button.textContent = "Copied";
});

on("submit", "[data-tool]", (form, event) => {
  event.preventDefault();
  $("output", form).textContent = "";
  reporting(form, async () => {
    $("output", form).textContent = (await ask(form.action, posted(form))).lines.join("\n");
  });
});

on("input", "[data-filters]", (search) => {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const item of document.getElementById(search.dataset.filters).children) {
    item.hidden = !words.every((word) => item.textContent.toLowerCase().includes(word));
  }
  search.scrollIntoView({ block: "start" });
});

on("change", "[data-upload]", async (input) => {
  try {
    location.href = (await ask(input.dataset.upload, input.files[0].slice(0, 1_000_001))).go;
  } catch (error) {
    $("#upload-error").textContent = error.message;
    input.value = "";
  }
});
