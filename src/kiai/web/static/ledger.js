// The story is told in brief. An entry opens on its arithmetic, and on the upkeep that led to it.

const told = document.querySelector("#story");
const inFull = document.querySelector("#in-full");

/** Entries that have just come are opened too, if all are. */
export function unfold(entries) {
  for (const fold of entries.flatMap((entry) => [...entry.querySelectorAll("details")])) fold.open = inFull.checked;
}

/** Those that could be a caption. */
export const linesOf = (within) => [...within.querySelectorAll(".entry:not(.upkeep) .line:not(.heading)")];

/** Of an entry's lines, the deed that mattered. */
export const weightiest = (lines) => lines.reduce((best, line) => (Number(line.dataset.weight) >= Number(best.dataset.weight) ? line : best));

export function caption(lines) {
  document.querySelector("#latest").replaceChildren(...lines.map((line) => line.cloneNode(true)));
}

inFull.addEventListener("change", () => {
  told.classList.toggle("in-full", inFull.checked);
  unfold([told]);
});

told.addEventListener(
  "toggle",
  ({ target: fold }) => {
    if (fold.parentElement.matches(".upkeep")) return;
    let before = fold.parentElement;
    while ((before = before.previousElementSibling)?.matches(".upkeep")) {
      before.classList.toggle("unfolded", fold.open);
      before.querySelector("details")?.toggleAttribute("open", fold.open);
    }
  },
  true,
);
