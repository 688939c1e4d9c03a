// A saga's page, for the GM or a player: giving its commands, and keeping up with it.

import { followSaga } from "./follow.js";
import { carryOn, refresh } from "./forms.js";
import { $, ask, fieldsOf, on, onCommand, reporting, showTrouble, toast } from "./page.js";
import "./portraits.js";
import { post, ROOT } from "./requests.js";
import { leaveFor } from "./taps.js";

const { token } = $("#saga").dataset;
let { table } = $("#saga").dataset;

onCommand((control, form, fields) => {
  const body = { command: control.dataset.command, fields };
  const { gist, caution } = $("#last-line")?.dataset ?? {};
  if (body.command === "undo" && caution && !confirm(`Undo this?\n\n${gist}\n\n${caution}`)) return;
  if (control.closest("nav, #record")) body.revision = Number($("[data-revision]").dataset.revision);
  // If a friend has taken the step first, its form is about to go, and any error with it.
  reporting("step" in fields && !fields.rolled ? null : form, async () => {
    const { answer, isRepeat } = await post(`${ROOT}/api/${token}/saga/command`, body);
    if (isRepeat) return carryOn({ notes: ["That had already gone through, and is not done again."] }, form);
    // A step of the story is read where it stands, and is too long for a toast.
    await carryOn("step" in fields ? { notes: answer.notes, show: "venture" } : answer, form);
  });
});

on("input", "form[data-command]", async (form) => {
  if (!$("[data-forecast]", form)) return;
  const body = { command: form.dataset.command, fields: fieldsOf(form) };
  const said = await ask(`${ROOT}/s/${token}/forecast`, body).catch(() => []);
  if (JSON.stringify(body.fields) === JSON.stringify(fieldsOf(form))) $("[data-forecast]", form).textContent = said.join("\n");
});

// Opening one tool shuts another, which may carry it off the screen.
on("click", ".tool > summary", ({ parentElement: tool }) => requestAnimationFrame(() => tool.open && tool.scrollIntoView({ block: "nearest" })));

on("click", "[data-left-out]", async (link) => {
  const { notes } = await ask(`${link.href}/left-out`).catch(() => ({ notes: [] }));
  $("#left-out").textContent = notes.join("\n");
});

function nameTheUndo() {
  const [words, gist] = [$("nav [data-command=undo] small"), $("#last-line")?.dataset.gist ?? ""];
  if (words) words.textContent = words.parentElement.title = gist;
}

nameTheUndo();
new MutationObserver(nameTheUndo).observe($("#live"), { childList: true });

const stamp = () => $("[data-stamp]").dataset.stamp;

async function catchUp() {
  const step = () => $("[data-at-step]")?.dataset.atStep;
  const before = step();
  await refresh();
  if (step() !== before && $("#venture").getBoundingClientRect().bottom < 0) toast("The story has moved on, at the top of this page.");
}

followSaga(
  token,
  stamp,
  async (pulse) => {
    if (pulse.table && pulse.table !== table) leaveFor(pulse.table);
    else if (pulse.stamp !== stamp()) await catchUp();
    ({ table } = pulse);
  },
  showTrouble,
);

document.addEventListener("portrait", () => refresh().catch(() => {}));

// A fight that is being prepared in another tab is no part of the pulse.
addEventListener("focus", () => refresh().catch(() => {}));
