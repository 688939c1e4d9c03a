// The encounter builder: the server stores and checks the form as it is typed.

import { hasBeenStored, restartDial, showFinding, willChange } from "./fairness.js";
import { morph } from "./morph.js";
import { $, $$, ask, make, on, onSubmit, posted, redraw, toast } from "./page.js";
import { showPreview, startPreview } from "./preview.js";
import { alone, leaveFor } from "./taps.js";

const form = $("#builder");
const touched = new Set();
/** The names of the fields that have been typed in since the form was last sent. */
const unsent = new Set();
let showAll = false;
let latest = null;
let timer = null;
let queue = Promise.resolve();
let editsMade = 0;
let editsStored = 0;
let isFailing = false;

const isUnsaved = () => editsStored < editsMade;
const isImplied = (field) => Boolean(field.value) && field.value === field.dataset.implied;

/** A figure that only follows from a bundled name is not sent, so that it goes on following. */
function typedForm() {
  const body = posted(form);
  for (const field of $$("[data-implied]", form).filter(isImplied)) body.delete(field.name);
  return body;
}

/** One request at a time, so that an older form is never stored over a newer one. */
function send(action = "") {
  clearTimeout(timer);
  if (/^(add|pick|remove|use|pattern|apply|put|undo|redo)\b/.test(action)) willChange();
  return (queue = queue.then(async () => {
    const [body, edits] = [typedForm(), editsMade];
    unsent.clear();
    try {
      const answer = await ask(action ? `${form.action}/${action}` : form.action, body);
      [editsStored, isFailing] = [edits, false];
      receive(answer, action);
    } catch (error) {
      if (action) toast(error.message);
      // With no reply, the action may have gone through: the next post brings the form as it is.
      if (!isUnsaved() && latest && (error.status || !(action || isFailing))) return hasBeenStored(latest);
      isFailing = true;
      $("#verdict").textContent = `Not saved. ${error.status ? error.message : "Kiai cannot be reached."} Trying again…`;
      clearTimeout(timer);
      timer = setTimeout(send, 1500);
    }
  }));
}

function receive(answer, action) {
  form.elements.revision.value = answer.revision;
  for (const [step, isPossible] of Object.entries(answer.steps)) $(`#${step}-step`).disabled = !isPossible;
  if (answer.form) rebuild(answer, action);
  showAll ||= action === "start" || action === "simulate" || action === "download" || answer.asks;
  show((latest = answer));
  showPreview(answer.stage);
  if (!isUnsaved()) hasBeenStored(answer);
  if (answer.notice) toast(answer.notice);
  if (answer.confirm) confirm(answer.confirm) && send(answer.then);
  else if (action === "download" && answer.go) download(answer.go);
  else if (answer.go) leaveFor(answer.go);
  else if (answer.simulating) watchSimulation();
  else if (action === "start" || action === "simulate" || answer.asks) goToError();
}

/** The file names its map, which must lie beside it. */
function download(address) {
  const picture = $("a[data-picture][download]");
  Object.assign(make("a", ""), { href: address, download: "" }).click();
  if (!picture) return;
  picture.click();
  toast("The map comes as a second file. Keep the two in one folder.");
}

function rebuild(answer, action) {
  const isUnsent = (field) => unsent.has(field.name);
  // After a removal the fields have other numbers, so nothing may be carried over by name.
  if (answer.moved && $("#encounter").contains(document.activeElement)) toast("The encounter has changed, and is now shown as it is.");
  if (answer.moved || /^remove\/fighter\/|^use\/|^pattern\//.test(action)) $("#encounter").innerHTML = answer.form;
  else if (/^(remove|apply|put|use-picture|undo|redo)/.test(action)) redraw($("#encounter"), answer.form, () => false);
  else if (action) redraw($("#encounter"), answer.form, isUnsent)();
  else morph($("#encounter"), Object.assign(document.createElement("div"), { innerHTML: answer.form }), isUnsent);
  if (action.startsWith("use/")) $("#recruits").open = true;
  const added = answer.focus && document.getElementById(answer.focus);
  for (let fold = added; (fold = fold?.parentElement.closest("details")); ) fold.open = true;
  if (added) $("input:not([type=hidden]), select", Object.assign(added, { open: true })).focus();
}

function fillIn(implied) {
  const named = Object.keys(implied).map((name) => form.elements[name]);
  for (const field of new Set([...$$("[data-implied]", form), ...named])) {
    if (!field || field === document.activeElement || (field.value && !isImplied(field))) continue;
    field.value = field.defaultValue = field.dataset.implied = implied[field.name] ?? "";
  }
}

function show({ errors, warnings, figures, implied, sentences, outdated }) {
  $("#outdated").hidden = !outdated;
  for (const place of $$("#encounter .error")) {
    const path = place.id.slice("error-".length);
    const fields = $$(`[aria-describedby="${CSS.escape(place.id)}"]`);
    // An empty field is not scolded before anyone has been there.
    const isLeft = touched.has(path) || place.closest(".fighter-sheet:not([open])");
    const isDue = showAll || isLeft || fields.some((field) => field.value);
    place.textContent = (isDue && errors[path]) || "";
    for (const field of fields) field.ariaInvalid = Boolean(place.textContent);
  }
  for (const place of $$("[data-figures]")) place.innerHTML = (figures[place.dataset.figures] ?? "").trim();
  for (const said of $$("[data-says]")) said.textContent = sentences[said.dataset.says] ?? "";
  $("#warnings").replaceChildren(...warnings.map((text) => make("li", text)));
  const count = Object.keys(errors).length;
  $("#show-errors").hidden = Object.keys(errors).every((path) => !path);
  if (isUnsaved()) return;
  fillIn(implied);
  const warned = warnings.length ? ` ${warnings.length} to think about, ${$("#warnings").dataset.where ?? 'under "Is it fair?"'}` : "";
  $("#verdict").textContent = count
    ? `Saved. ${count} to fill in or mend. ${errors[""] ?? ""}`
    : `Saved, and ready.${warned}`;
}

function goToError() {
  const first = $$("#encounter .error").find((place) => place.textContent);
  if (!first) return;
  for (let fold = first; (fold = fold.parentElement.closest("details")); ) fold.open = true;
  first.scrollIntoView({ block: "center" });
  $(`[aria-describedby="${CSS.escape(first.id)}"]`)?.focus({ preventScroll: true });
}

async function watchSimulation() {
  const job = await ask(`${form.action}/progress`).catch((error) => ({ error: error.message }));
  const before = $("#simulating").hidden ? "" : $("#simulating button").textContent;
  $("#simulating").hidden = !job.running;
  $("#report").hidden = job.running || !job.ready;
  showFinding(job.finding);
  if (job.error) toast(job.error);
  if (before && !job.running) $("#finding").scrollIntoView({ block: "nearest" });
  if (!job.running) return;
  Object.assign($("#simulating progress"), { max: job.total, value: job.done });
  $("#simulating span").textContent = job.so_far || job.label;
  $("#simulating button").textContent = job.so_far ? "That will do" : "Stop, and report";
  if (before !== $("#simulating button").textContent) $("#simulating").scrollIntoView({ block: "nearest" });
  setTimeout(watchSimulation, 300);
}

on("input", "#encounter [name]", (target) => {
  if (/^fighter\.\d+\.name$/.test(target.name)) {
    $("h3", target.closest("details")).textContent = target.value || "Fighter";
  }
  editsMade++;
  unsent.add(target.name);
  willChange();
  if (!isFailing) $("#verdict").textContent = "Saving…";
  clearTimeout(timer);
  timer = setTimeout(send, 200);
});

on("focusout", "#encounter [name]", (field) => {
  touched.add(field.name.replace(/\+$/, ""));
  if (latest && !isUnsaved() && field.tagName !== "BUTTON") setTimeout(() => show(latest), 300);
});

onSubmit("#builder", (_, button) => alone(() => send(button?.value)));

on("click", "#show-errors", () => {
  showAll = true;
  show(latest);
  goToError();
});

on("click", "#simulating button", () => ask(`${form.action}/stop`, {}));

// Another device may have changed the encounter, or the saga's party.
addEventListener("focus", () => send().then(() => latest && restartDial()));

// A reload is fetched before the beacon goes, and a stopped server hears neither: so ask first.
addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
addEventListener("pagehide", () => isUnsaved() && navigator.sendBeacon(form.action, typedForm()));

startPreview(send);
send();
watchSimulation();
