// Where everyone stands when a game has no board, and where names hang.

import { liftOf } from "./footing.js";
import { kindOf, nameOf, shape } from "./map.js";

/** These are shares of the stage's height. */
export const SIDE_ON_HORIZON = 0.58;
const BACK_ROW = 0.7;
const FRONT_ROW = 0.87;
const ZONE_ROW = 0.645;
const UNDER_THE_CLOCK_PX = 20;

/** One side, in slanting ranks about `middle`. Its first fighter is nearest to the enemy. */
function* ranks(figures, middle, breadth, height, person) {
  const across = Math.min(figures.length, Math.max(3, Math.ceil(Math.sqrt((2 * figures.length * breadth) / height))));
  const deep = Math.ceil(figures.length / across);
  for (const [place, figure] of figures.entries()) {
    const [file, rank] = [place % across, Math.floor(place / across)];
    const depth = (rank + (across > 1 ? 0.85 - 0.6 * (file % 2) : 0.7)) / deep;
    const size = Math.min((figure.size ?? 1) * person, 0.72 * height);
    const x = middle(((file + 0.5) / across - 0.5) * breadth, figure.pushed);
    yield [figure.key, { x, y: height * (BACK_ROW + (FRONT_ROW - BACK_ROW) * depth), lift: liftOf(figure, size), size }];
  }
}

/** With no board, zones lie along the back of the stage. */
function padOf(zones, place, { width, height }) {
  const others = zones.filter(({ ring }) => !ring);
  const room = width / others.length;
  return { x: room * (others.indexOf(zones[place]) + 0.5), y: ZONE_ROW * height, reach: Math.min(0.42 * room, 0.16 * width) };
}

export function* padsOf(zones, box) {
  for (const [place, zone] of zones.entries()) {
    const ring = { x: box.width / 2, y: 0.81 * box.height, reach: 0.44 * box.width };
    const [{ x, y, reach }, depth] = zone.ring ? [ring, 0.15 * box.height] : [padOf(zones, place, box), 0.04 * box.height];
    yield shape("ellipse", { class: kindOf(zone), cx: x, cy: y, rx: reach, ry: depth });
    yield nameOf(zone, place, x, zone.ring ? y + depth - 9 : y - depth - 9);
  }
}

/** By key: where each figure's feet are, its height, and how far it is above the ground. */
export function faceOff(figures, zones, box) {
  const { width, height } = box;
  const sides = [...new Set(figures.map(({ side }) => side))];
  const teams = sides.map((side) => figures.filter((figure) => figure.side === side));
  const share = (0.8 * width) / sides.length;
  const most = Math.max(...teams.map((team) => team.length));
  const person = Math.max(22, Math.min(0.4 * height, (1.3 * share) / Math.min(most, 3), 0.8 * Math.sqrt((share * height) / (2 * most))));
  const places = new Map(teams.flatMap((team, place) => {
    const outwards = place < (sides.length - 1) / 2 ? -1 : 1;
    const middle = (offset, pushed) => width / 2 + (pushed ? outwards * 0.41 * width : share * (place + 0.5) - 0.4 * width + outwards * offset);
    return [...ranks(team, middle, 0.86 * share, height, person)];
  }));
  const bound = figures.filter(({ toward, out }) => toward !== undefined && !out);
  for (const figure of bound) {
    const [place, pad, fellows] = [places.get(figure.key), padOf(zones, figure.toward, box), bound.filter(({ toward }) => toward === figure.toward)];
    const goal = { x: pad.x + pad.reach * ((2 * fellows.indexOf(figure) + 1) / fellows.length - 1), y: pad.y, size: 0.62 * place.size };
    for (const key of Object.keys(goal)) place[key] += (goal[key] - place[key]) * (figure.progress ?? 0);
  }
  return { places, person };
}

const areaShared = (a, b) =>
  Math.max(0, Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x))
  * Math.max(0, Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y));

const bodyAt = ({ x, y, lift, size }) => ({ x: x - size / 4, y: y - lift - size, width: size / 2, height: size });

/**
 * For each tag in turn, how far it is from its figure's feet. It goes where it covers no earlier
 * tag and the least of any figure, and below its own if that is as good. With no room, it gets null.
 */
export function hangTags(tags, places, stage) {
  const [bodies, hung] = [places.map(bodyAt), []];
  return tags.map(({ place, width, height }) => {
    const body = bodyAt(place);
    const [middle, slide] = [place.x - width / 2, Math.max(0.2 * place.size, (width - 0.4 * place.size) / 2)];
    const rows = [place.y + 0.06 * place.size + 6, body.y - height - 0.14 * place.size];
    const beside = [body.x - width - 4, body.x + body.width + 4].map((x) => [x, body.y + (place.size - height) / 2]);
    const spots = [...rows.flatMap((y) => [0, -slide, slide].map((by) => [middle + by, y])), ...beside]
      .map(([x, y], rank) => ({ x: Math.max(0, Math.min(stage.width - width, x)), y: Math.min(stage.height - height, y), width, height, rank }))
      .filter((spot) => spot.y >= UNDER_THE_CLOCK_PX && !hung.some((other) => areaShared(spot, other)));
    const cost = (spot) => bodies.reduce((sum, each) => sum + areaShared(spot, each), 0.05 * spot.rank * width * height);
    const [best] = spots.map((spot) => ({ ...spot, cost: cost(spot) })).sort((one, other) => one.cost - other.cost);
    if (!best) return null;
    hung.push(best);
    return [best.x - place.x, best.y - place.y];
  });
}
