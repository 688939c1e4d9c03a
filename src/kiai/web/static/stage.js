// The stage. It is given scenes and the facts between them, and knows nothing of any game.

import { adjusted, aim } from "./camera.js";
import { showDuel } from "./duel.js";
import { Performance } from "./effects.js";
import { attach, leaderOf, standOnTheMap, turnToFace } from "./footing.js";
import { SIDE_ON_HORIZON, faceOff, hangTags, padsOf } from "./formation.js";
import { groundOf, marksOf, shape, soilOf } from "./map.js";
import { dress, newToken, part } from "./tokens.js";

const READING_MS = 4_000;
const LINGERING_MS = 1_600;
const GLIDE = { duration: 400, easing: "ease-in-out" };
const MOST_NAMES = 30;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const isAPhone = matchMedia("(max-width: 61.99rem)").matches;
/** A picture is fetched only once everything else has been. */
const pageIsLoaded = new Promise((done) => (document.readyState === "complete" ? done() : addEventListener("load", done)));

export class Stage {
  constructor(arena) {
    const [field, ground, soil, picture, map, sky, layer, effects, duel] = arena.querySelectorAll("#field, #ground, .soil, .picture, #map, .sky, #tokens, #effects, .duel");
    Object.assign(this, { arena, field, ground, soil, picture, map, sky, layer, effects, duel, tokens: new Map(), sights: {}, focus: [] });
    map.append(shape("g", {}), shape("g", {}));
    new ResizeObserver(([{ contentRect }]) => {
      this.box = contentRect;
      this.draw({ snap: true });
    }).observe(field);
    for (const button of arena.querySelectorAll("[data-zoom]")) button.addEventListener("click", () => this.zoom(button.dataset.zoom));
  }

  /** Whatever is still playing is dropped. Without `beats`, as after an undo, nothing moves. */
  show(scene, beats = null) {
    this.scene = scene;
    this.performance?.stop();
    clearTimeout(this.lingering);
    const asked = scene.figures.filter((figure) => figure.asked).map(({ key }) => key);
    const deed = beats?.filter(({ kind }) => kind !== "say").slice(-4).flatMap(({ actor, target }) => [actor, target]).filter(Boolean) ?? [];
    if (deed.length || asked.length) this.focus = deed.length ? deed : asked;
    const snap = !beats || stillness.matches || document.hidden;
    this.draw({ snap });
    if (!this.places) return;
    if (asked.some((key) => this.places.get(key)?.far)) this.lingering = setTimeout(() => this.turnTo(asked), LINGERING_MS);
    if (!beats || beats.length) this.speak(beats?.filter(({ kind }) => kind === "say").pop());
    if (snap || scene.duel) return;
    const bodies = new Map([...this.tokens].map(([key, token]) => [key, token.querySelector(".body")]));
    this.performance = new Performance(this.effects, this.places, bodies);
    this.performance.play(beats);
  }

  turnTo(keys) {
    this.focus = keys;
    this.draw({ snap: stillness.matches });
  }

  /** For a map: the `reach` of a move, the point that is `chosen`, and whether to show the `whole` of it. */
  look(sights) {
    const before = JSON.stringify(this.sights);
    if (JSON.stringify(Object.assign(this.sights, sights)) === before) return;
    const mover = sights.reach && this.scene?.figures.find(({ asked }) => asked);
    if (mover) this.focus = [mover.key];
    this.draw({ snap: true });
  }

  /** Once someone has moved the camera, it stays where they put it until they press Fit. */
  steer(times, by) {
    const centre = [this.box.width / 2, (this.box.height + this.lens.horizon) / 2];
    const subject = this.places.get(this.focus[0]);
    this.lens = adjusted(this.lens, times, times > 1 && subject && !subject.far && !this.sights.isHeld ? [subject.x, subject.y] : centre, by);
    this.sights.isHeld = true;
    this.draw({ snap: true });
  }

  zoom(how) {
    if (how !== "fit") return this.steer(how === "in" ? 1.6 : 1 / 1.6);
    [this.lens, this.sights.isHeld] = [null, false];
    this.draw({ snap: true });
  }

  /** What is under a pointer: a figure's name if any, and the point of the board if there is one. */
  under({ target, clientX, clientY }) {
    const figure = this.scene?.figures.find(({ name }) => name === target.closest(".token")?.dataset.name);
    const { left, top } = this.field.getBoundingClientRect();
    const space = target.dataset.at?.split(",").map(Number);
    return { name: figure?.name, point: figure?.at ?? space ?? this.lens?.toBoard([clientX - left, clientY - top]) };
  }

  draw({ snap }) {
    if (!this.scene || !this.box?.width) return;
    const { board, duel } = this.scene;
    const holders = new Set(this.scene.figures.map((each) => each.held_by));
    const figures = new Map(this.scene.figures.map((each) => [each.key, { ...each, holds: holders.has(each.key), matters: each.asked || this.focus.includes(each.key) }]));
    const before = this.lens;
    this.arena.classList.toggle("snap", snap);
    this.arena.classList.toggle("mapped", Boolean(board));
    this.lens = board ? aim(this.scene, this.box, this.sights, this.focus, before) : null;
    this.places = this.arrange(figures);
    this.drawGround(snap ? null : before);
    for (const [key, token] of this.tokens) if (!figures.has(key) && this.tokens.delete(key)) [token, token.label].forEach((each) => each.remove());
    for (const [key, figure] of figures) {
      if (!this.tokens.has(key)) this.tokens.set(key, newToken(this.layer));
      dress(this.tokens.get(key), figure, this.places.get(key));
    }
    showDuel(this.duel, duel, this.scene.figures);
    this.hangNames([...figures.values()]);
  }

  arrange(figures) {
    const { lens, box } = this;
    const [followers, leaders] = [true, false].map((follows) => [...figures.values()].filter((each) => Boolean(leaderOf(each, figures)) === follows));
    const from = lens && (this.focus.map((key) => figures.get(key)).find((each) => each && lens.sees(lens.toScreen(each.at)))?.at ?? lens.toBoard([box.width / 2, box.height / 2]));
    const { places, person } = lens ? { places: standOnTheMap(leaders, lens, from) } : faceOff(leaders, this.scene.zones, box);
    turnToFace(leaders, places, box.width);
    attach(followers, figures, places, (figure) => (lens ? lens.heightOf(figure) : (figure.size ?? 1) * person));
    return places;
  }

  /** It glides from the lens that it had `before`, as the figures do. */
  drawGround(before) {
    const { scene, lens, box, sights } = this;
    const drawn = JSON.stringify([scene.board, scene.zones, scene.setting, sights.reach, lens, box]);
    if (drawn !== this.drawn) {
      this.drawPlace(scene.setting);
      this.map.firstChild.replaceChildren(...(lens ? groundOf(scene, lens, sights.reach) : padsOf(scene.zones, box)));
    }
    this.drawn = drawn;
    this.map.lastChild.replaceChildren(...(lens ? marksOf(this.places, lens, sights.chosen) : []));
    if (!before || !lens || before === lens) return;
    const times = before.scale / lens.scale;
    const [x, y] = before.offset.map((value, axis) => value - times * lens.offset[axis]);
    if (Math.abs(Math.log2(times)) < 2) this.ground.animate({ transform: [`translate(${x}px, ${y}px) scale(${times})`, "none"] }, GLIDE);
  }

  drawPlace({ sky, ground, pictures = [], extent }) {
    const { lens, box, picture } = this;
    this.arena.classList.toggle("pictured", pictures.length > 0);
    this.field.style.setProperty("--soil", `url("${ground}")`);
    Object.assign(this.soil.style, lens ? soilOf(lens) : { backgroundSize: `${0.9 * box.height}px ${0.3 * box.height}px`, backgroundPosition: "" });
    this.sky.style.height = `${lens ? lens.horizon : SIDE_ON_HORIZON * box.height}px`;
    if (this.sky.getAttribute("src") !== sky) this.sky.src = sky;
    picture.hidden = !pictures.length;
    const address = pictures[isAPhone ? pictures.length - 1 : 0];
    if (address && picture.getAttribute("src") !== address) pageIsLoaded.then(() => setTimeout(() => (picture.src = address)));
    const [left, top, width, height] = lens && extent ? [...lens.project(extent.slice(0, 2)), ...extent.slice(2).map((each) => each * lens.scale)] : [0, 0, box.width, box.height];
    Object.assign(picture.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px`, objectFit: extent ? "fill" : "cover" });
  }

  /** Whoever matters has the first choice of where. In a crowd, the rank and file go without. */
  hangNames(figures) {
    const rank = ({ key, matters, out, number }) => (matters ? 0 : this.places.get(key).far ? 1 : out ? 4 : number ? 3 : 2);
    const isACrowd = figures.length > MOST_NAMES;
    const all = figures
      .sort((one, other) => rank(one) - rank(other))
      .map(({ key }) => ({ place: this.places.get(key), plate: this.tokens.get(key).label.firstChild }));
    const tags = all
      .slice(0, Math.min(MOST_NAMES, isACrowd ? figures.filter((each) => rank(each) < 3).length : Infinity))
      .map((tag) => ({ ...tag, width: tag.plate.offsetWidth + 2, height: tag.plate.offsetHeight + 1 }))
      .filter(({ plate }) => plate.offsetWidth);
    const standing = figures.filter(({ out }) => !out).map(({ key }) => this.places.get(key));
    const hung = new Map(hangTags(tags, standing, this.box).map((at, place) => [tags[place].plate, at]));
    for (const { plate } of all) {
      const at = hung.get(plate);
      Object.assign(plate.style, { visibility: at ? "" : "hidden", transform: at ? `translate(${at[0] + 1}px, ${at[1]}px)` : "" });
    }
  }

  /** Words take longer to read than an effect lasts, so they stay a while. */
  speak(beat) {
    this.layer.querySelector(".bubble")?.remove();
    const place = this.places.get(beat?.actor);
    if (!place) return;
    const { width, height } = this.box;
    const [y, away] = [place.y - place.lift - 0.6 * place.size, 0.45 * place.size + 10];
    const bubble = part("q", "bubble", beat.name);
    const isAbove = y - away > height / 4;
    const [edge, gap] = place.x < width / 2 ? ["left", place.x] : ["right", width - place.x];
    const across = { [edge]: `${Math.max(4, isAbove ? gap - away : gap + away)}px` };
    const down = isAbove ? { bottom: `${height - y + away}px` } : { top: `${Math.max(height / 7, y - away / 2)}px` };
    Object.assign(bubble.style, across, down);
    this.layer.append(bubble);
    setTimeout(() => bubble.remove(), READING_MS);
  }
}
