// Where each figure's feet are on a map: at their true place, round a marker, or as an arrow at the edge.

/** These are shares of a figure's height. */
const SAME_SPOT = 0.27;
const IN_THE_AIR = 0.45;
const ARMS_LENGTH = 0.42;
const RIDER = 0.7;
const ARROWS_APART_PX = 46;
const ARROW_PX = 30;
const GOLDEN_ANGLE = 2.4;

/** Two stand side by side, a few in a circle, and a crowd as the seeds of a sunflower do. */
function fanOf(count) {
  const isACrowd = count > 7;
  return Array.from({ length: count }, (_, place) => {
    const radius = isACrowd ? 0.36 * Math.sqrt(place + 1) : 0.14 + 0.1 * count;
    const angle = isACrowd ? GOLDEN_ANGLE * place : (2 * Math.PI * (place + (count > 2 ? 0.3 : 0))) / count;
    return [radius * Math.cos(angle), 0.55 * radius * Math.sin(angle)];
  }).sort(([one], [other]) => one - other);
}

function fanOut(places, size) {
  const spots = [];
  for (const place of places) {
    const spot = spots.find(([first]) => Math.hypot(first.x - place.x, first.y - place.y) < SAME_SPOT * size);
    if (spot) spot.push(place);
    else spots.push([place]);
  }
  for (const members of spots.filter((each) => each.length > 1)) {
    const [marker, fan] = [[members[0].x, members[0].y], fanOf(members.length)];
    const shrunk = Math.max(0.55, Math.min(1, 2 / Math.sqrt(members.length)));
    for (const [number, place] of members.sort((one, other) => one.x - other.x).entries()) {
      const [x, y] = fan[number].map((by, axis) => marker[axis] + by * size * shrunk);
      Object.assign(place, { x, y, marker, size: place.size * shrunk, lift: place.lift * shrunk });
    }
  }
}

/** Where the line from the middle of the stage to a pixel meets its edge. */
function edgeToward([x, y], lens) {
  const [top, bottom] = [ARROW_PX + 24, lens.height - 22];
  const middle = [lens.width / 2, (top + bottom) / 2];
  const [dx, dy] = [x - middle[0] || 1e-6, y - middle[1]];
  const share = Math.min((middle[0] - ARROW_PX) / Math.abs(dx), (bottom - middle[1]) / Math.abs(dy));
  return { x: middle[0] + dx * share, y: middle[1] + dy * share, angle: Math.atan2(dy, dx) };
}

/** Those who lie the same way share an arrow, which has the nearest of them. */
function pointAt(figures, lens, from) {
  const arrows = figures
    .map((figure) => ({ figure, at: figure.thrown?.to ?? figure.at }))
    .map((each) => ({ ...each, ...edgeToward(lens.toScreen(each.at), lens), away: lens.between(from, each.at), behind: 0 }))
    .sort((one, other) => Boolean(other.figure.thrown) - Boolean(one.figure.thrown) || one.away - other.away);
  const shown = [];
  for (const arrow of arrows) {
    arrow.covering = shown.find(({ x, y }) => Math.hypot(x - arrow.x, y - arrow.y) < ARROWS_APART_PX);
    if (arrow.covering) arrow.covering.behind++;
    else shown.push(arrow);
  }
  return arrows.map(({ figure: { key, thrown }, x, y, angle, away, behind, covering }) => {
    const how = thrown ? `thrown ${thrown.far}, ${thrown.lasts}` : lens.inWords(away);
    return [key, { x, y, size: ARROW_PX, lift: 0, far: { angle, isCovered: Boolean(covering), words: `${behind ? `+${behind} ` : ""}· ${how}` } }];
  });
}

export const liftOf = ({ aloft, out }, size) => (aloft && !out ? IN_THE_AIR * size : 0);

/** The key of whoever carries them, holds them or has them along. */
export function leaderOf(figure, figures) {
  const leader = figures.get(figure.aboard ?? figure.held_by ?? figure.beside);
  const isAtArmsLength = figure.held_by && String(figure.at) !== String(leader?.at);
  return leader && !isAtArmsLength && !leader.aboard && !leader.held_by ? leader.key : undefined;
}

/** Adds those who go with another to `places`: a crew on top, a captive in front, a ward behind. */
export function attach(followers, figures, places, heightOf) {
  for (const figure of followers) {
    const key = leaderOf(figure, figures);
    const [leader, fellows] = [places.get(key), followers.filter((each) => leaderOf(each, figures) === key && !each.aboard === !figure.aboard)];
    if (leader.far) {
      places.set(figure.key, { ...leader, far: { ...leader.far, isCovered: true } });
      continue;
    }
    const [own, number] = [heightOf(figure), fellows.indexOf(figure)];
    const along = (number - (fellows.length - 1) / 2) * Math.min(0.4 * own, leader.size / fellows.length);
    const aside = figure.held_by ? leader.facing * (figure.prone ? 0.25 : ARMS_LENGTH) : -leader.facing * 0.36 * (1 + number / 2);
    const seat = figure.aboard
      ? { x: leader.x + along, y: leader.y - 1, size: RIDER * own, lift: leader.lift + (figures.get(key).still ? 0.4 : 0.82) * leader.size }
      : { x: leader.x + aside * own, y: leader.y + (figure.held_by ? 2 : -2), size: own, lift: leader.lift };
    const isOffTheSpot = figure.aboard || leader.marker || number;
    places.set(figure.key, { ...seat, facing: figure.held_by ? -leader.facing : leader.facing, marker: isOffTheSpot ? leader.marker ?? [leader.x, leader.y] : null });
  }
}

/** Each turns to their nearest opponent. */
export function turnToFace(figures, places, width) {
  const standing = figures.filter(({ out, still, side }) => !out && !still && side >= 0).map(({ key, side }) => ({ side, ...places.get(key) }));
  for (const { key, side } of figures) {
    const place = places.get(key);
    const away = ({ x, y }) => Math.hypot(x - place.x, y - place.y);
    const nearest = standing.filter((each) => each.side !== side).reduce((best, each) => (best && away(best) <= away(each) ? best : each), null);
    place.facing = Math.sign((nearest?.x ?? width / 2) - place.x) || 1;
  }
}

/** By key, where each of those who go by themselves stands. Arrows measure `from` a point. */
export function standOnTheMap(figures, lens, from) {
  const places = new Map();
  const far = [];
  for (const figure of figures) {
    const [[x, y], size] = [lens.toScreen(figure.at), lens.heightOf(figure)];
    const isInSight = lens.sees([x, y]) && !figure.thrown;
    if (isInSight || figure.out) places.set(figure.key, { x, y, size, lift: liftOf(figure, size), isUnseen: !isInSight });
    else far.push(figure);
  }
  fanOut(figures.filter(({ key, out, still }) => places.has(key) && !out && !still).map(({ key }) => places.get(key)), lens.sizeAt(lens.scale));
  return new Map([...places, ...pointAt(far, lens, from)]);
}
