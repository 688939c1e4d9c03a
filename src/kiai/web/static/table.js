// A table's page: following the fight, answering, and giving commands.

import { callPlayer } from "./alerts.js";
import { amendBefore, entryInHand, setBefore, showAmendment } from "./amend.js";
import { closePlaceTool, isAtTheStart, isOpen, openScreen, reopenScreen, stage } from "./choosing.js";
import { allowDragging } from "./dragging.js";
import { followFight } from "./follow.js";
import { addressOf } from "./home.js";
import { $, $$, ask, current, make, on, onCommand, onSubmit, posted, redraw, reporting, showTrouble, toast } from "./page.js";
import "./portraits.js";
import { attemptOf } from "./quotes.js";
import { fillRecaps, goOn } from "./recap.js";
import { UNREACHABLE, post, ROOT } from "./requests.js";
import { extendStory, toTheEnd } from "./story.js";
import { pressed } from "./taps.js";

const { token } = $("#table").dataset;

const questionId = () => Number($("[data-question]")?.dataset.question) || null;
const shownQuestion = () => questionId() ?? 0;
/** An undo gives the same question a new id, but this stays. */
const firstId = () => $(".ask.mine")?.dataset.keep;

/** An answer whose reply was lost. */
let inDoubt = null;

// Following the fight

function notify(trouble) {
  showTrouble(trouble);
  $("#table").classList.toggle("behind", Boolean(trouble));
}

function update(news) {
  if (!document.body.classList.contains(news.seat)) return location.reload();
  const [asked, first] = [questionId(), firstId()];
  if (news.title) $(".masthead h1").textContent = news.title;
  const wasAnswering = $("#question").contains(document.activeElement);
  const refocus = Object.entries(news.panels).map(([name, html]) => redraw($(`#${name}`), html));
  const hasMoved = news.revision !== Number($("#table").dataset.revision);
  stage.show(news.scene, hasMoved && news.taken_back_to === null ? news.beats : null);
  if (hasMoved) goOn();
  const isNew = asked !== questionId();
  if (isNew) closePlaceTool();
  if (first === firstId()) reopenScreen();
  else openScreen();
  refocus.forEach((restore) => restore());
  if (wasAnswering && isNew && isAtTheStart()) $("#question").focus({ preventScroll: true });
  if (isNew) showAskedCard();
  if (isNew && (questionId() || $(".ask.over"))) showQuestion();
  for (const said of $$("[role=alert]")) if (said.textContent === UNREACHABLE) said.textContent = "";
  extendStory(news);
  fillRecaps();
  $("#table").dataset.revision = news.revision;
  $("#table").dataset.live = true;
  if (news.taken_back_to === null || news.story.trim()) {
    for (const button of $$("nav [data-command]")) button.dataset.about = news.revision;
  }
  announce(isNew);
  settleDoubt();
  document.dispatchEvent(new CustomEvent("news", { detail: news }));
}

/** A phone may have been left at the map, and the GM's column at its tools. */
function showQuestion() {
  const field = document.activeElement;
  if (field.matches("#typed input") ? field.value : field.matches("input, select, .gm-tools *")) return;
  $(".desk").scrollTop = 0;
  if ($("#latest").getBoundingClientRect().top < 0) scrollTo(0, 0);
  $(".call").scrollIntoView({ block: "nearest" });
}

/** Only where the fighters have a column of their own, and nobody is at work in it. */
function showAskedCard() {
  const [cast, card] = [$(".cast"), $("#roster .asked")];
  if (card && cast.scrollHeight > cast.clientHeight && !$(".menu[open]")) {
    card.scrollIntoView({ block: "nearest" });
  }
}

function announce(isNew) {
  const mine = questionId() && document.body.classList.contains("player");
  const words = $$(".call, .ask > h2").map((line) => line.textContent).join(" ");
  if ($("#announcer").textContent !== words) $("#announcer").textContent = words;
  callPlayer(mine, isNew);
}

// Playing

/** Once its question has closed, sending an answer again only asks whether it was the one. */
async function settleDoubt() {
  if (!inDoubt || inDoubt.body.question === questionId()) return;
  const { address, body } = inDoubt;
  inDoubt = null;
  const outcome = await post(address, body).catch((failure) => failure);
  if (outcome.isRepeat) toast("Your move went through.");
  else if (outcome.status === 409) toast("Your move did not arrive, and that question has since been answered.");
}

async function send(route, body, isAnAnswer) {
  const address = `${ROOT}/api/${token}/${route}`;
  inDoubt = null;
  try {
    return await post(address, body);
  } catch (failure) {
    if (failure.status === 0 && isAnAnswer) inDoubt = { address, body };
    setTimeout(settleDoubt);
    throw failure;
  }
}

function play(route, body, form) {
  return reporting(form, async () => {
    toast("");
    const [first, isAnAnswer] = [firstId(), Boolean(body.question) && form?.getAttribute("id") !== "typed"];
    const { answer: reply, isRepeat } = await send(route, body, isAnAnswer);
    // By now the form may be the next question's, with something typed in it.
    if (form && !reply.amendment && (!isAnAnswer || first === firstId())) current(form).reset();
    if (form?.closest("#gm_tools") && $("[data-place]", form)) closePlaceTool();
    if (isAnAnswer && first === firstId()) $("#asides [name=words]")?.form.reset();
    if (route === "answer" && (!form || isOpen(form) || isAtTheStart())) {
      openScreen();
      $("#question").focus({ preventScroll: true });
    }
    if (reply.amendment) showAmendment(reply.amendment);
    else $("#amend")?.close();
    if (body.command === "amend accept") {
      setBefore("");
      for (const each of $$("#gm_tools form, #roster form")) each.reset();
      toTheEnd();
    }
    if (reply.notes.length > 2) showNotes(body.line ?? body.command, reply.notes);
    else toast(isRepeat ? "That had already gone through, and is not done again." : reply.notes.join("\n"));
  });
}

function showNotes(heading, notes) {
  $("#dialog > div").replaceChildren(make("h2", heading), ...notes.map((note) => make("p", note, "entry")));
  $("#dialog").ariaLabel = heading;
  $("#dialog").showModal();
}

function answer(attempt, button, form) {
  const body = { ...attempt, question: questionId(), words: $("#asides [name=words]").value };
  pressed(button ?? form, () => play("answer", body, form));
}

onCommand((control, form, { command = control.dataset.command, ...fields }) => {
  const body = { command, fields };
  if (control.closest("#amend-ways")) fields.entry = entryInHand();
  if (control.closest("#gm_tools, #roster") && amendBefore()) body.before = Number(amendBefore());
  if (control.closest("#question, #form-end") && command.startsWith("auto")) body.question = questionId();
  if (command === "auto") fields.words = $("#asides [name=words]")?.value ?? "";
  if (control.closest("nav, .request")) body.revision = Number($("#table").dataset.revision);
  play("command", body, form);
});

/** It is refused if the fight has moved on, since a name may by then be someone else's. */
function place({ name, zone }, to) {
  const asked = zone === undefined ? { command: "place", fields: { who: name, to } } : { command: "set zone", fields: { zone: name, key: "at", value: to.join(", ") } };
  play("command", { ...asked, revision: Number($("#table").dataset.revision) });
}

allowDragging(stage, document.body.classList.contains("gm") ? place : null);

onSubmit("[data-verb]", (form, button) => answer(attemptOf(form, button), button, form));

on("click", "[data-pick]", (button) => answer(JSON.parse(button.dataset.pick), button));

on("click", "[data-face]", (button) => play("answer", { question: questionId(), verb: "roll", fields: { faces: [button.dataset.face] } }));

let typedAt = null;
on("input", "#typed input", (input) => {
  typedAt = input.value ? (typedAt ?? shownQuestion()) : null;
  $(".error", input.form).textContent = "";
});

onSubmit("#typed", async (form) => {
  const failure = await play("line", { line: form.line.value, question: typedAt ?? shownQuestion() }, form);
  if (!form.line.value || failure?.status === 409) typedAt = null;
});

onSubmit("[data-dice]", (form) => {
  const faces = $$(".faces input", form).map((input) => input.value);
  const byTotal = form.total?.value && !faces.some(Boolean);
  const empty = !byTotal && ($$(".faces input", form).find((input) => !input.value) ?? (!faces.length && form.total));
  if (empty) {
    $(".error", form).textContent = faces.length ? "Fill in every die." : "Fill in the total.";
    return empty.focus();
  }
  const fields = { faces: byTotal ? [] : faces, total: form.total?.value };
  play("answer", { question: questionId(), verb: "roll", fields }, form);
});

// Once no further digit could belong to this die, the next one is ready for its own.
on("input", ".faces input", (input, { inputType }) => {
  const isWhole = input.validity.valid && 10 * input.value > input.max;
  const next = input.parentElement.nextElementSibling?.control;
  if (!(inputType === "insertText" && isWhole && next)) return;
  next.focus();
  next.select();
});

on("click", "#gm_tools summary, .menu > summary", ({ parentElement: fold }) =>
  setTimeout(() => fold.open && fold.scrollIntoView({ block: "nearest" })),
);

// Invitations, dice and rules

const mainOf = (html) => $("main", new DOMParser().parseFromString(html, "text/html"));

function fillDialog(html) {
  $("#dialog > div").replaceChildren(...mainOf(html).children);
  $("#dialog").ariaLabel = $("#dialog :is(h1, h2)").textContent;
}

let dialogSource = "";

const openDialog = (address) =>
  reporting(null, async () => {
    fillDialog(await ask((dialogSource = address)));
    $("#dialog").showModal();
  });

on("click", "[data-dialog]", (button) => openDialog(button.dataset.dialog));
on("click", "[data-sheet]", (button) => openDialog(`${ROOT}/t/${token}/sheet?${new URLSearchParams({ name: button.dataset.sheet })}`));

document.addEventListener("portrait", () =>
  reporting(null, async () => {
    fillDialog(await ask(dialogSource));
    $("#dialog .close").focus();
  }),
);

onSubmit("[data-redraws]", (form, button) => {
  reporting(form, async () => {
    const html = await ask(addressOf(form), posted(form, button));
    // A tunnel takes seconds to open, and fighters may have been ticked meanwhile.
    if ("home" in form.dataset) redraw($("#dialog > div"), mainOf(await ask(`${ROOT}/t/${token}/seats`)).innerHTML);
    else fillDialog(html);
    // The button that had the focus has gone, and a new link may be below the fold.
    const made = form.id.startsWith("invite") ? $("#dialog [data-copy]") : $(`#dialog #${form.id} button`);
    (made || $("#dialog .close")).focus();
  });
});

toTheEnd();
followFight($("#table").dataset, update, notify);
