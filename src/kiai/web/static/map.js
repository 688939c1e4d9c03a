// The ground: squares, hexes or an open plane, with its zones, drawn in screen pixels at any scale.

const SMALLEST_SPACE_PX = 11;
const FURTHEST_PX = 1e5;
const MOST_SIGNPOSTS = 6;
const SOIL_PX = 150;

export function shape(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

const cornersAbout = ([x, y], radius, sides, turn) =>
  Array.from({ length: sides }, (_, corner) => turn + (2 * Math.PI * corner) / sides)
    .map((angle) => `${(x + radius * Math.cos(angle)).toFixed(1)},${(y + radius * Math.sin(angle)).toFixed(1)}`)
    .join(" ");

function* spaces(board, reach, lens) {
  if (lens.scale < SMALLEST_SPACE_PX) return;
  const reachable = new Set(reach?.spaces?.map(String));
  const [[left, top], [right, bottom]] = board.corners ?? [[-Infinity, -Infinity], [Infinity, Infinity]];
  const [sides, radius, turn] = lens.isHex ? [6, Math.sqrt(1 / 3), Math.PI / 6] : [4, Math.SQRT1_2, Math.PI / 4];
  const [first, last] = [lens.toBoard([0, lens.horizon])[1], lens.toBoard([0, lens.height])[1]];
  for (let y = Math.max(top, first); y <= Math.min(bottom, last + 1); y++) {
    const [start, end] = [0, lens.width].map((across) => lens.toBoard([across, lens.toScreen([0, y])[1]])[0]);
    for (let x = Math.max(left, start); x <= Math.min(right, end); x++) {
      const points = cornersAbout(lens.toScreen([x, y]), radius * lens.scale, sides, turn);
      yield shape("polygon", { class: reachable.has(`${x},${y}`) ? "space reachable" : "space", points, "data-at": `${x},${y}` });
    }
  }
}

/** How far a move can go, and a bar of a round length. */
function* plane(board, reach, lens) {
  if (reach?.radius) {
    const [cx, cy] = lens.toScreen(reach.origin);
    yield shape("circle", { class: "reachable", cx, cy, r: Math.min(reach.radius * lens.scale, FURTHEST_PX) });
  }
  const power = 10 ** Math.floor(Math.log10(48 / lens.scale));
  const step = Math.max(1, [1, 2, 5, 10].map((n) => n * power).find((n) => n * lens.scale >= 48));
  yield shape("path", { class: "scale", d: `M10 ${lens.height - 13}v6h${step * lens.scale}v-6` });
  yield shape("text", { class: "scale", x: 10 + (step * lens.scale) / 2, y: lens.height - 17 }, lens.inWords(step));
}

export function kindOf({ ring, gives, cover }) {
  return `zone ${ring ? "ring" : gives.length ? "harmful" : cover ? "murky" : "goal"}`;
}

/** Its name is what the GM drags. */
export const nameOf = (zone, place, x, y) => shape("text", { class: "zone-name", x, y, "data-zone": place }, zone.name);

function withinSight(words, x, y, { width, height, horizon }) {
  const room = 4 * words.length + 6;
  return [Math.max(room, Math.min(width - room, x)), Math.max(horizon + 12, Math.min(height - 10, y))];
}

function* zonesOn(zones, lens) {
  for (const [place, zone] of zones.entries()) {
    if (!zone.at) continue;
    const [[left, top], [right, bottom]] = lens.cornersOf(zone).map((corner) => lens.project(corner));
    const [[x, y], kind] = [lens.toScreen(zone.at), { class: kindOf(zone) }];
    if (right < 0 || left > lens.width || bottom < lens.horizon || top > lens.height) {
      const away = lens.inWords(lens.between(zone.at, lens.toBoard([lens.width / 2, lens.height / 2])));
      const name = `${x < 0 ? "◂" : x > lens.width ? "▸" : y > lens.height ? "▾" : "▴"} ${zone.name} · ${away}`;
      if (kind.class === "zone goal" && zones.length <= MOST_SIGNPOSTS) yield nameOf({ name }, place, ...withinSight(name, x, y, lens));
      continue;
    }
    if (zone.size || (lens.isGrid && !lens.isHex)) yield shape("rect", { ...kind, x: left, y: top, width: right - left, height: bottom - top, rx: 4 });
    else if (lens.isHex) yield shape("polygon", { ...kind, points: cornersAbout([x, y], (zone.radius + 0.55) * lens.scale, 6, 0) });
    else yield shape("circle", { ...kind, cx: x, cy: y, r: Math.max(3, Math.min(right - x, FURTHEST_PX)) });
    yield nameOf(zone, place, ...withinSight(zone.name, x, bottom - (bottom - top > 44 ? 10 : -8), lens));
  }
}

/** The soil's marks keep to the board, and stay about the same size at any scale. */
export function soilOf(lens) {
  const side = lens.scale * 2 ** Math.ceil(Math.log2(Math.max(SOIL_PX, 2.2 * lens.sizeAt(lens.scale)) / lens.scale));
  return { backgroundSize: `${side}px ${side / 1.5}px`, backgroundPosition: `${lens.offset[0] % side}px ${lens.offset[1] % (side / 1.5)}px` };
}

export function groundOf({ board, zones }, lens, reach) {
  const lines = [...(lens.isGrid ? spaces : plane)(board, reach, lens)];
  return lens.isGrid ? [...lines, ...zonesOn(zones, lens)] : [...zonesOn(zones, lens), ...lines];
}

/** The spots that figures fan out from, and a cross at a point that has been chosen. */
export function* marksOf(places, lens, chosen) {
  const fanned = [...places.values()].filter(({ marker }) => marker);
  yield shape("path", { class: "tether", d: fanned.map(({ marker, x, y }) => `M${marker}L${x},${y}`).join("") });
  for (const [cx, cy] of new Set(fanned.map(({ marker }) => marker))) yield shape("circle", { class: "marker", cx, cy, r: 3.5 });
  if (!chosen) return;
  const [x, y] = lens.toScreen(chosen);
  yield shape("path", { class: "chosen", d: `M${x - 8} ${y - 8}l16 16m0 -16l-16 16` });
}
