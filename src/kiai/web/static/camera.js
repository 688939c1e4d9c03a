// What part of the board is in sight, and at what scale. To fit, the camera moves and figures shrink.

const HEX_ROW = Math.sqrt(3) / 2;
/** How many of the board's units a figure is drawn high, so that neighbours stand clear. */
const FIGURE_IN_METRES = 3;
const FIGURE_IN_SPACES = 1.5;
const SKY = 0.24;
const UNDER_THE_FEET_PX = 22;
/** The camera pulls back until figures are this much too large for the ground, and no further. */
const MOST_CROWDING = 2.6;
/** It stays where it is, unless it could be this much closer. */
const WORTH_MOVING = 1.35;

const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** Between the board's coordinates and the screen's. */
export class Lens {
  constructor(board, { width, height }, hasSky) {
    Object.assign(this, { width, height, unit: board.unit, isHex: board.kind === "hex", isGrid: board.kind !== "plane" });
    this.horizon = hasSky ? SKY * height : 0;
    this.tallness = this.isGrid ? FIGURE_IN_SPACES : FIGURE_IN_METRES;
    this.sizes = [Math.max(28, height / 9), Math.max(28, Math.min(0.4 * height, width / 5))];
    Object.assign(this, { scale: 1, offset: [0, 0] });
  }

  /** The height of a person, in pixels. */
  sizeAt(scale) {
    return clamp(this.tallness * scale, ...this.sizes);
  }

  heightOf({ size = 1 }, scale = this.scale) {
    return Math.min(size * this.sizeAt(scale), 0.74 * this.height);
  }

  flatten([x, y]) {
    return this.isHex ? [x + y / 2, y * HEX_ROW] : [x, y];
  }

  project(flat) {
    return flat.map((value, axis) => value * this.scale + this.offset[axis]);
  }

  toScreen(point) {
    return this.project(this.flatten(point));
  }

  toBoard(pixel) {
    const [x, y] = pixel.map((value, axis) => (value - this.offset[axis]) / this.scale);
    const row = Math.round(this.isHex ? y / HEX_ROW : y);
    return [Math.round(this.isHex ? x - row / 2 : x), row];
  }

  sees([x, y]) {
    return x >= 0 && x <= this.width && y >= this.horizon && y <= this.height;
  }

  inWords(length) {
    if (this.isGrid) return `${length.toLocaleString("en")} ${this.unit}${length === 1 ? "" : "s"}`;
    const isFar = this.unit === "m" && length >= 1000;
    return `${Number((isFar ? length / 1000 : length).toFixed(isFar && length < 1e4 ? 1 : 0)).toLocaleString("en")} ${isFar ? "km" : this.unit}`;
  }

  between([x, y], [toX, toY]) {
    const [dx, dy] = [toX - x, toY - y];
    if (!this.isGrid) return Math.hypot(dx, dy);
    return Math.max(Math.abs(dx), Math.abs(dy), this.isHex ? Math.abs(dx + dy) : 0);
  }

  /** The flat corners of a zone's box. On a grid, it covers whole spaces. */
  cornersOf({ at, radius, size }) {
    const reach = (size ?? [2 * radius, 2 * radius]).map((length) => (this.isGrid ? Math.floor(length / 2) + 0.5 : length / 2));
    const [x, y] = this.flatten(at);
    const down = reach[1] * (this.isHex ? HEX_ROW : 1);
    return [[x - reach[0], y - down], [x + reach[0], y + down]];
  }
}

/** The room that some marks take at one scale. A mark is a flat point, with any figure on it. */
class Frame {
  constructor(lens, scale, marks) {
    Object.assign(this, { lens, scale, marks: [], low: [Infinity, Infinity], high: [-Infinity, -Infinity] });
    for (const mark of marks) this.take(mark, Infinity);
  }

  /** It takes the mark in, unless that would make it more than `share` of the stage. */
  take(mark, share = 1) {
    const { lens, scale } = this;
    const [x, y] = mark.flat.map((value) => value * scale);
    const tall = mark.figure ? lens.heightOf(mark.figure, scale) : 0;
    const [beside, above] = [0.6 * tall + 8, Math.max(lens.horizon + 8, (mark.figure?.aloft ? 1.5 : 1.1) * tall + 4)];
    const low = [Math.min(this.low[0], x - beside), Math.min(this.low[1], y - Math.min(above, 0.8 * lens.height))];
    const high = [Math.max(this.high[0], x + beside), Math.max(this.high[1], y + (tall ? UNDER_THE_FEET_PX : 4))];
    if (high[0] - low[0] > share * lens.width || high[1] - low[1] > share * lens.height) return;
    Object.assign(this, { low, high });
    this.marks.push(mark);
  }

  get fits() {
    return this.high[0] - this.low[0] <= this.lens.width && this.high[1] - this.low[1] <= this.lens.height;
  }

  isSeenFrom([x, y]) {
    return this.low[0] + x >= 0 && this.low[1] + y >= 0 && this.high[0] + x <= this.lens.width && this.high[1] + y <= this.lens.height;
  }
}

function closestScale(lens, marks) {
  let [far, near] = [1e-9, lens.sizes[1] / lens.tallness];
  if (new Frame(lens, near, marks).fits) return near;
  while (near / far > 1.02) {
    const scale = Math.sqrt(far * near);
    if (new Frame(lens, scale, marks).fits) far = scale;
    else near = scale;
  }
  return far;
}

const middleOf = (marks) => [0, 1].map((axis) => marks.map(({ flat }) => flat[axis]).sort((a, b) => a - b)[marks.length >> 1]);

function nearestFirst(marks, [x, y]) {
  const away = ({ flat }) => Math.hypot(flat[0] - x, flat[1] - y);
  return [...marks].sort((one, other) => away(one) - away(other));
}

/** Those in `focus` always, then whoever stands, then as much of the rest as costs little. */
function worthSeeing(lens, { figures, zones, setting }, { reach, whole }, focus) {
  const spot = (flat) => ({ flat });
  const marks = figures.filter(({ at, thrown }) => at && !thrown).map((figure) => ({ flat: lens.flatten(figure.at), figure }));
  const corners = zones.filter(({ at }) => at).flatMap((zone) => lens.cornersOf(zone)).map(spot);
  if (whole) {
    const [left, top, width, height] = setting.extent ?? [];
    const edges = setting.extent ? [[left, top], [left + width, top + height]] : [[-4, -3], [4, 3]];
    return [...marks, ...corners, ...edges.map(spot)];
  }
  const standing = marks.filter(({ figure }) => !figure.out);
  const others = standing.length ? standing : [...marks, spot([0, 0])];
  const chosen = [...marks.filter(({ figure }) => focus.includes(figure.key)), ...(reach?.spaces ?? []).map((at) => spot(lens.flatten(at)))];
  const needed = chosen.length ? chosen : nearestFirst(others, middleOf(others)).slice(0, 1);
  const centre = middleOf(needed);
  const least = Math.min(closestScale(lens, needed), lens.sizes[0] / lens.tallness / MOST_CROWDING);
  const wide = new Frame(lens, least, needed);
  for (const mark of nearestFirst(standing, centre)) wide.take(mark);
  const round = reach?.radius ? lens.cornersOf({ at: reach.origin, radius: reach.radius }).map(spot) : [];
  const close = new Frame(lens, Math.max(least, 0.6 * closestScale(lens, wide.marks)), wide.marks);
  for (const mark of [...round, ...nearestFirst([...corners, ...marks.filter(({ figure }) => figure.out)], centre)]) close.take(mark);
  return close.marks;
}

/** `focus` has the keys of those who must be in sight, and `before` is the lens so far. */
export function aim(scene, box, sights, focus, before) {
  const lens = new Lens(scene.board, box, !scene.setting.extent);
  const marks = worthSeeing(lens, scene, sights, focus);
  const scale = closestScale(lens, marks);
  const isAlike = before && ["width", "height", "horizon", "isHex", "isGrid"].every((key) => before[key] === lens[key]);
  const stays = isAlike && scale < WORTH_MOVING * before.scale && new Frame(lens, before.scale, marks).isSeenFrom(before.offset);
  if (isAlike && (stays || sights.isHeld)) return before;
  const { low, high } = new Frame(lens, scale, marks);
  return Object.assign(lens, { scale, offset: [box.width, box.height].map((room, axis) => (room - low[axis] - high[axis]) / 2) });
}

/** The same lens, `times` as close about a pixel, and then moved by some pixels. */
export function adjusted(lens, times, about, by = [0, 0]) {
  const scale = clamp(lens.scale * times, 1e-7, 400);
  const offset = lens.offset.map((value, axis) => about[axis] + ((value - about[axis]) * scale) / lens.scale + by[axis]);
  return Object.assign(Object.create(Lens.prototype), lens, { scale, offset });
}
