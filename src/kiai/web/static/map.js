// The map: squares, hexes or an open plane, drawn in screen pixels at any scale.

import { $, on } from "./page.js";

const HEX_ROW = Math.sqrt(3) / 2;
const SMALLEST_SPACE = 9;
let last = null;
let zoom = 1;

function shape(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

/** Between the board's coordinates and the screen's. Zooming closes in on whoever is asked. */
class Lens {
  constructor(board, reach, width, height) {
    Object.assign(this, { width, height, isHex: board.kind === "hex", isGrid: board.kind !== "plane" });
    const standing = board.pieces.filter((piece) => !piece.out);
    const shown = [...(standing.length ? standing : board.pieces).map((p) => p.at), ...(reach?.spaces ?? [])];
    const flat = (shown.length ? shown : [[0, 0]]).map((point) => this.flatten(point));
    const [xs, ys] = [0, 1].map((axis) => flat.map((point) => point[axis]));
    const span = (values) => Math.max(...values) - Math.min(...values) + (this.isGrid ? 2 : 12);
    const middle = (values) => (Math.max(...values) + Math.min(...values)) / 2;
    const margin = this.isGrid ? 0 : 70;
    const fit = Math.min((width - margin) / span(xs), (height - margin) / span(ys), 48);
    const asked = board.pieces.find((piece) => piece.asked);
    this.scale = fit * zoom;
    this.centre = zoom > 1 && asked ? this.flatten(asked.at) : [middle(xs), middle(ys)];
  }

  flatten([x, y]) {
    return this.isHex ? [x + y / 2, y * HEX_ROW] : [x, y];
  }

  toScreen(point) {
    const [x, y] = this.flatten(point);
    const [left, top] = this.centre;
    return [this.width / 2 + (x - left) * this.scale, this.height / 2 + (y - top) * this.scale];
  }

  toBoard([across, down]) {
    const x = this.centre[0] + (across - this.width / 2) / this.scale;
    const y = this.centre[1] + (down - this.height / 2) / this.scale;
    const row = Math.round(this.isHex ? y / HEX_ROW : y);
    return [Math.round(this.isHex ? x - row / 2 : x), row];
  }
}

function* spaces(board, reach, lens) {
  if (lens.scale < SMALLEST_SPACE) return;
  const reachable = new Set(reach?.spaces?.map(String));
  const [[left, top], [right, bottom]] = board.corners ?? [[-Infinity, -Infinity], [Infinity, Infinity]];
  const [sides, radius, turn] = lens.isHex ? [6, 0.56, Math.PI / 6] : [4, 0.68, Math.PI / 4];
  const xs = [lens.toBoard([0, lens.height])[0], lens.toBoard([lens.width, 0])[0]];
  const ys = [lens.toBoard([0, 0])[1], lens.toBoard([0, lens.height])[1]];
  for (let y = Math.max(top, ys[0] - 1); y <= Math.min(bottom, ys[1] + 1); y++) {
    for (let x = Math.max(left, xs[0] - 1); x <= Math.min(right, xs[1] + 1); x++) {
      const [across, down] = lens.toScreen([x, y]);
      const points = Array.from({ length: sides }, (_, corner) => {
        const angle = turn + (2 * Math.PI * corner) / sides;
        return [across + radius * lens.scale * Math.cos(angle), down + radius * lens.scale * Math.sin(angle)];
      });
      const kind = reachable.has(`${x},${y}`) ? "space reachable" : "space";
      yield shape("polygon", { class: kind, points: points.join(" "), "data-at": `${x},${y}` });
    }
  }
}

/** Lines at a round distance apart, a bar to say what that is, and how far a move can go. */
function* plane(board, reach, lens) {
  const power = 10 ** Math.floor(Math.log10(60 / lens.scale));
  const step = Math.max(1, [1, 2, 5, 10].map((n) => n * power).find((n) => n * lens.scale >= 60));
  const gap = step * lens.scale;
  const [x0, y0] = lens.toScreen([0, 0]).map((origin) => ((origin % gap) + gap) % gap);
  for (let x = x0; x < lens.width; x += gap) yield shape("path", { class: "rule", d: `M${x} 0V${lens.height}` });
  for (let y = y0; y < lens.height; y += gap) yield shape("path", { class: "rule", d: `M0 ${y}H${lens.width}` });
  if (reach?.radius) {
    const [cx, cy] = lens.toScreen(reach.origin);
    yield shape("circle", { class: "reachable", cx, cy, r: Math.min(reach.radius * lens.scale, 1e5) });
  }
  const inThousands = board.unit === "m" && step >= 1000;
  yield shape("path", { class: "scale", d: `M12 ${lens.height - 18}v6h${gap}v-6` });
  const words = inThousands ? `${step / 1000} km` : `${step} ${board.unit}`;
  yield shape("text", { class: "scale", x: 12 + gap / 2, y: lens.height - 24 }, words);
}

/** Tokens that would cover each other step aside, on a line from where they really are. */
function* tokens(board, lens) {
  const radius = lens.isGrid ? Math.max(7, Math.min(20, lens.scale * 0.44)) : 15;
  const placed = [];
  for (const piece of [...board.pieces].sort((a, b) => a.out - b.out || a.thing - b.thing)) {
    const [x, y] = lens.toScreen(piece.at);
    let [cx, cy] = [x, y];
    const isCovered = () => placed.some(([px, py]) => Math.hypot(px - cx, py - cy) < 1.9 * radius);
    if (lens.isGrid && piece.out && isCovered()) continue;
    for (let turn = 1; isCovered(); turn++) {
      const away = radius * (1.9 + turn / 8);
      [cx, cy] = [x + away * Math.cos(turn), y + away * Math.sin(turn)];
    }
    placed.push([cx, cy]);
    const state = `${piece.out ? " out" : ""}${piece.asked ? " asked" : ""}${piece.hidden ? " lurking" : ""}`;
    const token = shape("g", { class: `token ${piece.colour}${state}`, "data-name": piece.name });
    const [size, rx] = [2 * radius, piece.thing ? 3 : radius];
    token.append(
      shape("title", {}, piece.hidden ? `${piece.name} (hidden)` : piece.name),
      shape("path", { d: `M${x} ${y}L${cx} ${cy}` }),
      shape("rect", { x: cx - radius, y: cy - radius, width: size, height: size, rx }),
      shape("text", { x: cx, y: cy, "font-size": radius * 0.9 }, piece.out ? "×" : piece.mark),
    );
    yield token;
  }
}

function* chosen(typed, lens) {
  const point = typed?.match(/-?\d+/g)?.map(Number);
  if (point?.length !== 2) return;
  const [x, y] = lens.toScreen(point);
  yield shape("path", { class: "chosen", d: `M${x - 8} ${y - 8}l16 16m0 -16l-16 16` });
}

/** `reach` is where a move may go, `typed` the point chosen so far, and `tap` hears of taps. */
export function drawMap(board, reach, typed, tap) {
  last = [board, reach, typed, tap];
  $("#board").hidden = !board;
  if (!board) return;
  const map = $("#map");
  const { width, height } = map.getBoundingClientRect();
  const lens = new Lens(board, reach, width, height);
  const ground = lens.isGrid ? spaces : plane;
  const pieces = [...tokens(board, lens)].reverse();
  map.replaceChildren(...ground(board, reach, lens), ...pieces, ...chosen(typed, lens));
  map.onclick = ({ target, clientX, clientY }) => {
    const { left, top } = map.getBoundingClientRect();
    const piece = board.pieces.find(({ name }) => name === target.closest(".token")?.dataset.name);
    const space = target.dataset.at?.split(",").map(Number);
    tap(piece?.at ?? space ?? lens.toBoard([clientX - left, clientY - top]), piece?.name);
  };
}

on("click", "[data-zoom]", (button) => {
  zoom = { in: zoom * 2, out: zoom / 2, fit: 1 }[button.dataset.zoom];
  drawMap(...last);
});
