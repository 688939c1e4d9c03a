// A replay's controls. Its frames are in the page.

import { caption, linesOf, weightiest } from "./ledger.js";
import { Stage } from "./stage.js";

const FRAME_MS = 1_600;
const QUIET_FRAME_MS = 250;

const byId = (id) => document.getElementById(id);
const film = JSON.parse(byId("film").textContent);
const stage = new Stage(byId("arena"));
const slider = byId("slider");
let playing = null;

// A figure that has not changed is only its key.
const lastSeen = new Map();
for (const frame of film.frames) {
  frame.figures = frame.figures.map((each) => lastSeen.get(each) ?? { ...each, face: film.pictures[each.face], poses: film.pictures[each.poses] });
  const { sky, ground, pictures = [] } = frame.setting;
  Object.assign(frame.setting, { sky: film.pictures[sky], ground: film.pictures[ground], pictures: pictures.map((each) => film.pictures[each]) });
  for (const figure of frame.figures) lastSeen.set(figure.key, figure);
}

/** Returns whether there was anything to see or read. */
function showFrame(number, isPlayed) {
  const frame = film.frames[number];
  const entry = byId("story").querySelector(`[data-revision="${frame.revision}"]`);
  slider.value = number;
  slider.setAttribute("aria-valuetext", frame.clock);
  byId("clock").textContent = frame.clock;
  stage.show(frame, isPlayed ? frame.beats : null);
  byId("story").querySelector(".current")?.classList.remove("current");
  entry.classList.add("current");
  byId("story").scrollTop = entry.offsetTop - byId("story").clientHeight / 2;
  const lines = linesOf(entry);
  if (lines.length || !isPlayed) caption(lines.length ? [weightiest(lines)] : []);
  return lines.length > 0 || Boolean(frame.duel);
}

function pause() {
  clearTimeout(playing);
  playing = null;
  byId("play").textContent = "Play";
}

function playFrom(number) {
  byId("play").textContent = "Pause";
  const wait = showFrame(number, number > 0) ? FRAME_MS : QUIET_FRAME_MS;
  if (number === Number(slider.max)) pause();
  else playing = setTimeout(() => playFrom(number + 1), wait);
}

byId("play").addEventListener("click", () => (playing ? pause() : playFrom((slider.valueAsNumber + 1) % film.frames.length)));

slider.addEventListener("input", () => {
  pause();
  showFrame(slider.valueAsNumber, false);
});

if (film.frames.length) showFrame(0, false);
else byId("play").disabled = true;
