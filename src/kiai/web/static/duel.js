// Two beams that push at each other take the whole stage.

import { colourOr } from "./effects.js";

const USUAL_COLOURS = ["#ffb13d", "#6fc3ff"];
const FURTHEST = 26;

/** In hundredths of the stage from its middle. A narrow lead shows, and no lead reaches a face. */
const knotAt = ([left, right]) => FURTHEST * Math.tanh((2.5 * (left - right)) / (Math.abs(left) + Math.abs(right) || 1));

/** Each keeps the side of the stage that they had before, whoever fired first. */
export function showDuel(element, duel, figures) {
  element.hidden = !duel;
  if (!duel) return;
  const pair = duel.fighters
    .map((name, place) => ({ ...figures.find((each) => each.name === name), strength: duel.strengths[place], colour: duel.colors[place] }))
    .sort((one, other) => one.side - other.side);
  for (const [place, hand] of ["left", "right"].entries()) {
    const { name, face, poses, strength, colour } = pair[place];
    element.style.setProperty(`--${hand}`, colourOr(colour, USUAL_COLOURS[place]));
    const duellist = element.querySelector(`.duellist.${hand}`);
    duellist.classList.toggle("face", !poses);
    duellist.style.backgroundImage = `url("${poses || face}")`;
    element.querySelector(`.${hand} > span`).textContent = name;
    element.querySelector(`.${hand} > b`).textContent = strength.toLocaleString("en");
  }
  element.querySelector("small").textContent = duel.unit;
  element.style.setProperty("--knot", `${knotAt(pair.map(({ strength }) => strength))}%`);
}
