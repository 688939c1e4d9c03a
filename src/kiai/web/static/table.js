// A table's page: following the fight, answering, and the controls that stand for typed lines.

import { amendBefore, entryInHand, showAmendment } from "./amend.js";
import { drawMap } from "./map.js";
import { $, $$, UNREACHABLE, ask, on, posted, redraw, reporting, toast } from "./page.js";

const DOUBLE_TAP_MS = 400;
const { token } = $("#table").dataset;
const title = document.title;
const drawn = {};
let revision = Number($("#table").dataset.revision);
let board = null;
let opened = null;
let stream = null;
let busy = false;

const questionId = () => Number($("[data-question]")?.dataset.question) || null;
const questionWords = () => $(".ask.mine h2")?.textContent;

// Following the fight

function follow() {
  stream?.close();
  stream = new EventSource(`/t/${token}/panels?since=${revision}`);
  stream.onmessage = (message) => update(JSON.parse(message.data));
  stream.onerror = () => {
    const refused = stream.readyState === EventSource.CLOSED;
    $("#offline").hidden = false;
    $("#offline").textContent = refused
      ? "This link does not work any more. Ask your GM for a new one."
      : "The connection is lost. Trying again…";
  };
}

function update(news) {
  const [asked, words] = [questionId(), questionWords()];
  const wasAnswering = $("#question").contains(document.activeElement);
  const refocus = [];
  for (const [name, html] of Object.entries(news.panels)) {
    if (drawn[name] !== html) refocus.push(redraw($(`#${name}`), (drawn[name] = html)));
  }
  board = news.map;
  // An undo gives the same question a new id.
  openForm(words === questionWords() ? opened : null);
  refocus.forEach((restore) => restore());
  if (wasAnswering && asked !== questionId() && !opened) $("#question").focus({ preventScroll: true });
  if (asked !== questionId()) showAskedCard();
  if (asked !== questionId() && questionId()) showQuestion();
  for (const said of $$("[role=alert]")) if (said.textContent === UNREACHABLE) said.textContent = "";
  extendStory(news);
  revision = $("#table").dataset.revision = news.revision;
  $("#table").dataset.live = $("#offline").hidden = true;
  announce(asked !== questionId());
}

/** A phone may have been left at the map, and the GM's column at its tools. */
function showQuestion() {
  const field = document.activeElement;
  if (field.matches("#typed input") ? field.value : field.matches("input, select, .gm-tools *")) return;
  if ($(".call").getBoundingClientRect().top < $("#table").offsetTop) {
    $(".stage").scrollTop = 0;
    scrollTo(0, 0);
  }
}

/** Only where the fighters have a column of their own, and nobody is at work in it. */
function showAskedCard() {
  const [cast, card] = [$(".cast"), $(".fighter.asked")];
  if (card && cast.scrollHeight > cast.clientHeight && !$(".menu[open]")) {
    card.scrollIntoView({ block: "nearest" });
  }
}

function extendStory(news) {
  const story = $("#story");
  const atEnd = story.scrollHeight - story.scrollTop - story.clientHeight < 60;
  if (news.taken_back_to !== null) {
    const gone = (entry) => Number(entry.dataset.revision) > news.taken_back_to;
    $$(".entry", story).filter(gone).forEach((entry) => entry.remove());
  }
  story.insertAdjacentHTML("beforeend", news.story);
  if (atEnd) story.scrollTop = story.scrollHeight;
}

function announce(isNew) {
  const mine = questionId() && document.body.classList.contains("player");
  const words = $$(".call, .ask > h2").map((line) => line.textContent).join(" ");
  if ($("#announcer").textContent !== words) $("#announcer").textContent = words;
  document.title = mine ? `▶ Your decision · ${title}` : title;
  if (mine && isNew && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(120);
}

// A browser allows six connections to one server, so a GM's unseen tabs give theirs up.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) follow();
  else if ($("a.logo")) stream.close();
});

// Playing

/** The second half of a double tap would land on the next question. */
function settle() {
  $("#question").classList.add("settling");
  setTimeout(() => $("#question").classList.remove("settling"), DOUBLE_TAP_MS);
}

async function play(route, body, form) {
  if (busy) return;
  busy = true;
  settle();
  toast("");
  await reporting(form, async () => {
    const reply = await ask(`/api/${token}/${route}`, body);
    if (form) (document.getElementById(form.getAttribute("id")) ?? form).reset();
    if (opened && opened === form?.getAttribute("id")) {
      openForm(null);
      $("#question").focus({ preventScroll: true });
    }
    if (reply.amendment) showAmendment(reply.amendment);
    else $("#amend")?.close();
    if (reply.notes.length) toast(reply.notes.join("\n"));
  });
  busy = false;
}

function attempt(form) {
  const fields = {};
  for (const [name, value] of new FormData(form)) {
    const several = $(`[data-kind=several] [name="${name}"]`, form);
    fields[name] = several ? [...(fields[name] ?? []), value] : value;
  }
  return { verb: form.dataset.verb, fields };
}

function lineFrom(template, form) {
  const fields = new FormData(form ?? undefined);
  fields.set("entry", entryInHand());
  const value = (name) => fields.getAll(name).join(", ").trim() || (form?.dataset.empty ?? "");
  const isFilled = (part) => [...part.matchAll(/{(\w+)}/g)].every((field) => value(field[1]));
  return template
    .replace(/\[\[(.*?)]]/g, (_, part) => (isFilled(part) ? part : ""))
    .replace(/{(\w+)}/g, (_, name) => value(name));
}

function playLine(control, form) {
  const isAnEdit = control.closest("#gm_tools, #roster");
  const before = isAnEdit && amendBefore() ? `amend ${amendBefore()} before ` : "";
  const line = before + lineFrom(control.dataset.line, form);
  play("line", { line, question: questionId() }, form);
}

on("submit", "[data-verb]", (form, event) => {
  event.preventDefault();
  play("answer", { ...attempt(form), question: questionId() }, form);
});

on("submit", "[data-line]", (form, event) => {
  event.preventDefault();
  playLine(form, form);
});

on("click", "button[data-line]", (button) => playLine(button, button.form));

on("submit", "[data-dice]", (form, event) => {
  event.preventDefault();
  const faces = $$(".faces input", form).map((input) => input.value);
  const empty = !form.total?.value && $$("input", form).find((input) => !input.value);
  if (empty) {
    $(".error", form).textContent = faces.length ? "Fill in every die." : "Fill in the total.";
    return empty.focus();
  }
  const mark = form.dataset.dice ? ` ${form.dataset.dice} ${faces[0]}` : "";
  const line = `roll ${form.total?.value || faces.join(" ") + mark}`;
  play("line", { line, question: questionId() }, form);
});

// Once no further digit could belong to this die, the next one is ready for its own.
on("input", ".faces input", (input, { inputType }) => {
  const isWhole = input.validity.valid && 10 * input.value > input.max;
  const next = input.parentElement.nextElementSibling?.control;
  if (!(inputType === "insertText" && isWhole && next)) return;
  next.focus();
  next.select();
});

// A verb's form, and the map

function openForm(id) {
  opened = id && document.getElementById(id) ? id : null;
  for (const form of $$(".verb-form")) form.hidden = form.getAttribute("id") !== opened;
  if ($("#verbs")) $("#verbs").hidden = Boolean(opened);
  showOdds();
  refreshMap();
}

let oddsAsked = 0;
async function showOdds() {
  const form = opened && document.getElementById(opened);
  const place = form && $("[data-kind=target]", form) && $(".odds", form);
  if (!place) return;
  const turn = ++oddsAsked;
  const odds = await ask(`/api/${token}/odds`, attempt(form)).catch(() => null);
  if (turn !== oddsAsked) return;
  place.textContent = odds?.hits
    ? `About ${Math.round(100 * odds.hits)}% to hit, and ${odds.damage.toFixed(1)} damage on average.`
    : "";
}

/** The field that a tap on the map would fill: in the GM's tool, the open form, or the first. */
function placeField() {
  const within = opened ? `#${opened}` : ".verb-form";
  return $("#tool-place[open] [data-place]") ?? $(`${within} [data-place]`);
}

function refreshMap() {
  const field = placeField();
  drawMap(board, field && JSON.parse(field.dataset.place), field && $("input", field).value, tap);
}

function tap(point, name) {
  const within = opened ? `#${opened}` : ".verb-form";
  const targets = $("#tool-place[open]") ? [] : $$(`${within} [data-kind=target] input`);
  const target = targets.find((input) => input.value === name);
  const input = target ?? (placeField() && $("input", placeField()));
  if (!input || (name && !target && !opened && input.form.dataset.verb)) return;
  if (target) target.checked = true;
  else input.value = point.join(", ");
  openForm(input.form.dataset.verb ? input.form.getAttribute("id") : opened);
  input.form.scrollIntoView({ block: "nearest", behavior: "smooth" });
}

on("click", "[data-opens]", (button) => {
  const left = opened;
  // A one-tap button says what it will send, so a change that was backed out of must not linger.
  if (left && $(`button[form="${left}"]`)) document.getElementById(left).reset();
  openForm(button.dataset.opens);
  const form = opened && document.getElementById(opened);
  const first = form && ($("input:checked", form) ?? $("button", form));
  (first ?? $(`[data-opens="${left}"]`)).focus({ preventScroll: true });
  $("#question").scrollIntoView({ block: "nearest" });
});

on("click", "[data-point]", (button) => {
  $("input", button.parentElement).value = button.dataset.point;
  refreshMap();
});

on("click", "#gm_tools summary, .menu > summary", ({ parentElement: fold }) =>
  setTimeout(() => fold.open && fold.scrollIntoView({ block: "nearest" })),
);

let typing = null;
on("input", ".verb-form", () => {
  clearTimeout(typing);
  typing = setTimeout(showOdds, 200);
  refreshMap();
});

document.addEventListener("toggle", ({ target }) => target.id === "tool-place" && refreshMap(), true);
addEventListener("resize", refreshMap);

// Invitations, dice and rules

function fillDialog(html) {
  const main = $("main", new DOMParser().parseFromString(html, "text/html"));
  $("#dialog > div").replaceChildren(...main.children);
  $("#dialog").ariaLabel = $("#dialog :is(h1, h2)").textContent;
}

on("click", "[data-dialog]", (button) =>
  reporting(null, async () => {
    fillDialog(await ask(button.dataset.dialog));
    $("#dialog").showModal();
  }),
);

on("submit", "[data-redraws]", (form, event) => {
  event.preventDefault();
  reporting(form, async () => {
    fillDialog(await ask(form.action, posted(form, event.submitter)));
    // The button that had the focus has gone, and a new link may be below the fold.
    const made = /^(player|spectator)$/.test(event.submitter.value) && $("#dialog [data-copy]");
    (made || $("#dialog .close")).focus();
  });
});

$("#story").scrollTop = $("#story").scrollHeight;
follow();
