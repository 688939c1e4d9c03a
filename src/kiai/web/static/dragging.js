// Moving things on a map, by pointer or by keyboard. Anyone can move the camera, and the GM all else.

import { moveToken } from "./tokens.js";

const A_DRAG_PX = 6;
const A_PAN_PX = 40;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const HOW = "Space picks the next one up, the arrows move it, and Enter puts it down.";

/** Each figure and zone that has a place. */
function movables({ scene: { figures, zones } }) {
  const placed = zones.map(({ name, at }, zone) => ({ name, at, zone }));
  return [...figures.map(({ key, name, at }) => ({ key, name, at })), ...placed].filter(({ at }) => at);
}

function movableAt(stage, target) {
  const [name, zone] = [target.closest(".token")?.dataset.name, target.dataset.zone];
  return movables(stage).find((each) => (zone ? each.zone === Number(zone) : each.key && each.name === name));
}

/** Shows where it would go, until it is put down or let go of. */
function hover(stage, held, to) {
  stage.look({ chosen: to ?? null });
  stage.arena.querySelector("#moving").textContent = held ? `${held.name} to ${to.join(", ")}` : "";
  const token = held && stage.tokens.get(held.key);
  if (token) moveToken(token, stage.lens.toScreen(to));
}

function followPointer(stage, down, drop) {
  const held = drop && movableAt(stage, down.target);
  const { left, top } = stage.field.getBoundingClientRect();
  // What is in sight keeps its distance from the finger, and an arrow comes to it.
  const grip = held && !stage.places.get(held.key)?.far ? stage.lens.toScreen(held.at) : [down.clientX - left, down.clientY - top];
  const following = new AbortController();
  let [last, to] = [null, null];
  const listen = (type, handle) => addEventListener(type, (event) => event.pointerId === down.pointerId && handle(event), { signal: following.signal });

  listen("pointermove", ({ clientX, clientY }) => {
    const by = [clientX - down.clientX, clientY - down.clientY];
    if (!last && Math.hypot(...by) < A_DRAG_PX) return;
    if (held) hover(stage, held, (to = stage.lens.toBoard(grip.map((each, axis) => each + by[axis]))));
    else stage.steer(1, by.map((each, axis) => each - (last?.[axis] ?? 0)));
    last = by;
  });
  for (const type of ["pointerup", "pointercancel"]) {
    listen(type, () => {
      following.abort();
      if (!last) return;
      // The click that ends a drag is no tap on the map.
      const swallowing = new AbortController();
      addEventListener("click", (click) => click.stopPropagation(), { capture: true, signal: swallowing.signal });
      setTimeout(() => swallowing.abort());
      if (to) hover(stage);
      if (to && type === "pointerup" && String(to) !== String(held.at)) drop(held, to);
    });
  }
}

function followKeys(stage, drop) {
  let [held, to] = [null, null];
  const letGo = () => hover(stage, (held = null));
  stage.field.addEventListener("blur", () => (held ? letGo() : (stage.arena.querySelector("#moving").textContent = "")));
  stage.field.addEventListener("focus", () => drop && stage.field.matches(":focus-visible") && (stage.arena.querySelector("#moving").textContent = HOW));
  stage.field.addEventListener("keydown", (event) => {
    const [arrow, all] = [ARROWS[event.key], stage.lens && movables(stage)];
    if (!all || !(arrow || (drop && event.key === " ") || (held && ["Enter", "Escape"].includes(event.key)))) return;
    event.preventDefault();
    if (event.key === " ") {
      const next = all.findIndex(({ name, zone }) => name === held?.name && zone === held?.zone) + (event.shiftKey ? all.length - 1 : 1);
      held = all[next % all.length];
      hover(stage, held, (to = held?.at));
    } else if (arrow && held) hover(stage, held, (to = to.map((each, axis) => each + arrow[axis] * (event.shiftKey ? 5 : 1))));
    else if (arrow) stage.steer(1, arrow.map((each) => -A_PAN_PX * each));
    else {
      if (event.key === "Enter") drop(held, to);
      letGo();
    }
  });
}

/** `drop` is given what has been moved, with its `key` or its `zone`, and the point. */
export function allowDragging(stage, drop) {
  const label = drop ? `The map. ${HOW}` : "The map. The arrows move it. The story and the fighters' figures say the same in words.";
  for (const [name, value] of Object.entries({ tabindex: 0, role: "application", "aria-label": label })) stage.field.setAttribute(name, value);
  stage.arena.classList.toggle("draggable", Boolean(drop));
  stage.field.addEventListener("pointerdown", (down) => stage.lens && down.button === 0 && followPointer(stage, down, drop));
  followKeys(stage, drop);
}
