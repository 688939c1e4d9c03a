// The story's column: it follows the fight until someone scrolls back, and can fetch what it lacks.

import { caption, linesOf, unfold, weightiest } from "./ledger.js";
import { $, $$, ask, on, reporting } from "./page.js";
import { ROOT } from "./requests.js";

const NEAR_PX = 60;
const RECENT_LINES = 8;
const story = $("#story");
let following = true;
let lastTop = 0;

export function toTheEnd() {
  following = true;
  $("#newer").hidden = true;
  story.scrollTop = story.scrollHeight;
  lastTop = story.scrollTop;
}

/** The last deed, and before it the last thing that was done to the viewer, if that was lately. */
function showTheLatest() {
  const isNotPinned = (line) => line.textContent !== $(".advice")?.textContent;
  const lines = linesOf(story).slice(-RECENT_LINES).filter(isNotPinned).reverse();
  const own = $$("#own [data-key]").map(({ dataset }) => dataset.key);
  const mine = lines.find(({ dataset }) => dataset.targets.split(" ").some((key) => own.includes(key)));
  const last = lines.filter((line) => line.parentElement === lines[0].parentElement).reverse();
  caption([...new Set([mine, last.length && weightiest(last)])].filter(Boolean));
  $("#latest").classList.toggle("mine", Boolean(mine));
}

export function extendStory({ taken_back_to: kept, story: html }) {
  if (kept !== null) $$(".entry", story).filter(({ dataset }) => Number(dataset.revision) > kept).forEach((entry) => entry.remove());
  const before = story.children.length;
  story.insertAdjacentHTML("beforeend", html);
  unfold([...story.children].slice(before));
  showTheLatest();
  if (following) toTheEnd();
  else if (html.trim()) $("#newer").hidden = false;
}

// A line that is opened makes the story longer, but that is not scrolling back.
story.addEventListener("scroll", () => {
  const isAtTheEnd = story.scrollHeight - story.scrollTop - story.clientHeight < NEAR_PX;
  following = isAtTheEnd || (following && story.scrollTop >= lastTop);
  lastTop = story.scrollTop;
  if (isAtTheEnd) $("#newer").hidden = true;
});

on("click", "#newer", toTheEnd);

on("click", "[data-earlier]", (button) =>
  reporting(null, async () => {
    const html = await ask(`${ROOT}/t/${$("#table").dataset.token}/earlier?${button.dataset.earlier}`);
    const belowTheTop = story.scrollHeight - story.scrollTop;
    const known = new Set(story.children);
    button.parentElement.outerHTML = html;
    unfold([...story.children].filter((entry) => !known.has(entry)));
    story.scrollTop = story.scrollHeight - belowTheTop;
    story.focus({ preventScroll: true });
  }),
);
