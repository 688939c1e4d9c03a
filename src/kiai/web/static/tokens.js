// One figure on the stage. A token is the point between its feet, and all of it hangs about that.

import { POSES, colourOr } from "./effects.js";

const SMALLEST_NAMED_PX = 27;
const MOST_CHARGE = 4;

export function part(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/** Its `label` is apart from it, so as to be in front of every figure. */
export function newToken(layer) {
  const face = Object.assign(part("img", "face"), { alt: "", draggable: false });
  const body = part("div", "body", part("i", "aura"), part("i", "figure"), face, part("i", "pointer"));
  const token = part("div", "token", part("i", "shadow"), part("div", "lift", body), part("i", "bar", part("i", "")));
  token.label = part("div", "label", part("b", "plate"));
  layer.append(token, token.label);
  return token;
}

export function moveToken(token, [x, y]) {
  token.style.transform = token.label.style.transform = `translate(${x}px, ${y}px)`;
}

function poseOf({ out, still, health, prone, held_by, holds, charge, aloft }) {
  if (out) return "fall";
  if (still) return health < 0.5 ? "flinch" : "stance";
  if (prone || held_by) return "flinch";
  return holds ? "hold" : charge ? "charge" : aloft ? "flight" : "stance";
}

export function dress(token, figure, { x, y, lift, size, facing, marker, far, isUnseen }) {
  const { still, out, asked, hidden: lurking, aura, prone, thrown, charge = 0 } = figure;
  const states = {
    ...{ still, out, asked, lurking, prone, thrown, far, aloft: lift && !figure.aboard, riding: figure.aboard, fanned: marker },
    ...{ glowing: aura || charge, portrayed: !figure.poses, small: size < SMALLEST_NAMED_PX, covered: isUnseen || far?.isCovered, whole: figure.health >= 1 },
  };
  const classes = [figure.ring, ...Object.keys(states).filter((state) => states[state])].join(" ");
  [token.className, token.label.className] = [`token ${classes}`, `label ${classes}`];
  Object.assign(token.dataset, { name: figure.name, pose: poseOf(figure) });
  token.title = lurking ? `${figure.name} (hidden)` : figure.name;
  moveToken(token, [x, y]);
  token.label.style.setProperty("--size", `${size}px`);
  const looks = {
    size: `${size}px`,
    lift: `${-lift}px`,
    depth: far ? 9000 : Math.max(0, Math.round(y)) + (out ? 0 : 3000) + (still ? 1 : 0),
    pose: POSES.indexOf(poseOf(figure)),
    poses: figure.poses && `url("${figure.poses}")`,
    facing: still && !figure.thing ? 1 : facing,
    angle: `${far?.angle ?? 0}rad`,
    health: Math.max(0, figure.health),
    glow: aura ? colourOr(aura, "gold") : "",
    charge: Math.min(charge, MOST_CHARGE),
  };
  for (const [name, value] of Object.entries(looks)) token.style.setProperty(`--${name}`, value);
  const [face, plate] = [token.querySelector(".face"), token.label.firstChild];
  if ((far || !figure.poses) && face.getAttribute("src") !== figure.face) face.src = figure.face;
  const words = far ? `${figure.name} ${far.words}` : (!figure.matters && figure.number) || figure.name;
  if (plate.textContent !== words) plate.textContent = words;
}
