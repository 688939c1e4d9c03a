// What a fact looks like. Only transforms and opacity move, so a slow phone keeps its frame rate.

const ALL_BEGUN_MS = 620;
const LONGEST_BEAT_MS = 240;
const KI = "#7fd8ff";
const GOLD = "#ffd84a";
const A_POSE_MS = 520;
export const POSES = ["stance", "blow", "blast", "flinch", "fall", "flight", "hold", "charge"];

/** A sheet may name a colour that no browser knows. */
export const colourOr = (colour, usual) => (colour && CSS.supports("color", colour) ? colour : usual);

const shifted = (x, y) => `translate(${x}px, ${y}px)`;
const shortly = (...values) => values.map((opacity) => ({ opacity }));

/** The effects of one batch of facts. `places` and `bodies` are by key. */
export class Performance {
  constructor(layer, places, bodies) {
    Object.assign(this, { layer, places, bodies, running: [], timers: [], posed: new Set(), delay: 0, conditions: new Map() });
  }

  play(beats) {
    const shown = beats.filter(({ kind }) => kind in SHOW);
    for (const [place, beat] of shown.entries()) {
      this.delay = place * Math.min(LONGEST_BEAT_MS, ALL_BEGUN_MS / Math.max(1, shown.length - 1));
      const [from, to] = [beat.actor, beat.target].map((key) => this.spotOf(key));
      SHOW[beat.kind](this, beat, from, to);
    }
    const named = shown.filter(({ kind, name }) => name && ["attack", "transform", "use"].includes(kind));
    if (named.length) this.announce(named[named.length - 1]);
    const posing = new Promise((done) => this.later(ALL_BEGUN_MS + A_POSE_MS, done));
    Promise.all([posing, ...this.running.map(({ finished }) => finished)]).then(() => this.stop(), () => {});
  }

  later(ms, then) {
    this.timers.push(setTimeout(then, ms));
  }

  /** For a moment, and turned toward another spot if there is one. */
  pose({ key, x }, name, toward, from = this.delay, until = this.delay + A_POSE_MS) {
    const { style, parentElement } = this.bodies.get(key);
    if (parentElement.closest(".still, .prone")) return;
    this.posed.add(style);
    this.later(from, () => {
      style.setProperty("--acting", POSES.indexOf(name));
      if (toward && toward.x !== x) style.setProperty("--turned", Math.sign(toward.x - x));
    });
    this.later(until, () => style.getPropertyValue("--acting") === String(POSES.indexOf(name)) && style.removeProperty("--acting"));
  }

  stop() {
    this.timers.splice(0).forEach(clearTimeout);
    for (const style of this.posed) for (const name of ["--acting", "--turned"]) style.removeProperty(name);
    for (const animation of this.running.splice(0)) {
      if (animation.effect.target.parentElement === this.layer) animation.effect.target.remove();
      animation.cancel();
    }
  }

  spotOf(key) {
    const place = this.places.get(key);
    return place && { key, x: place.x, y: place.y - place.lift - place.size / 2, size: 0.8 * place.size };
  }

  run(element, frames, duration) {
    this.running.push(element.animate(frames, { duration, delay: this.delay, easing: "ease-out" }));
  }

  /** Something that appears at a spot, and is gone again. */
  flash(kind, { x, y, size }, frames, duration, { colour = "", text = "", width = "" } = {}) {
    const element = Object.assign(document.createElement("i"), { className: kind, textContent: text });
    Object.assign(element.style, { left: `${x}px`, top: `${y}px`, width });
    element.style.setProperty("--size", `${size}px`);
    if (colour) element.style.setProperty("--glow", colour);
    this.layer.append(element);
    this.run(element, frames, duration);
  }

  nudge({ key }, moves, duration) {
    this.run(this.bodies.get(key), { transform: ["none", ...moves, "none"] }, duration);
  }

  swell(kind, spot, colour, [from, to] = [0.3, 1.5]) {
    this.flash(kind, spot, { opacity: [1, 1, 0], transform: [`scale(${from})`, `scale(${to})`] }, 450, { colour });
  }

  beam(from, to, colour) {
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const turned = `rotate(${Math.atan2(dy, dx)}rad)`;
    const transform = ["scale(0, .5)", "scale(1, 1)", "scale(1, 1.15)", "scale(1, 0)"].map((each) => `${turned} ${each}`);
    this.flash("beam", from, { opacity: [1, 1], transform }, 520, { colour, width: `${Math.hypot(dx, dy)}px` });
  }

  float(kind, spot, text) {
    const rise = Math.min(0.7 * spot.size + 14, spot.y - 14);
    const transform = [`${shifted(0, 0)} scale(.5)`, `${shifted(0, -0.8 * rise)} scale(1.1)`, shifted(0, -rise)];
    this.flash(`word ${kind}`, spot, { opacity: [1, 1, 1, 1, 0], transform }, 560, { text });
  }

  /** Figures rise above a fighter, so conditions are stacked below. */
  caption(spot, text) {
    const above = this.conditions.get(spot.key) ?? 0;
    this.conditions.set(spot.key, above + 1);
    const transform = `translateY(calc(${0.55 * spot.size}px + ${1.1 * above}em))`;
    this.flash("word state", spot, { opacity: [1, 1, 1, 1, 0], transform: [transform, transform] }, 560, { text });
  }

  announce({ name, color }) {
    this.delay = 0;
    const frames = shortly(0, 1, 1, 1, 1, 1, 0);
    this.flash("title", { x: 0, y: 0, size: 0 }, frames, 1100, { colour: colourOr(color, ""), text: name });
  }
}

const between = (from, to, share) => ({ ...to, x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share });

const SHOW = {
  aim(show, beat, from, to) {
    if (to) show.swell("sight", to, "", [1.8, 1]);
  },

  attack(show, { hit, ranged, color }, from, to) {
    if (!to) return;
    const colour = colourOr(color, ranged ? KI : GOLD);
    if (from) {
      const hands = Math.min(0.6, (0.5 * from.size) / (Math.hypot(to.x - from.x, to.y - from.y) || 1));
      show.pose(from, ranged ? "blast" : "blow", to);
      if (ranged) show.beam({ ...between(from, to, hands), size: 0.8 * from.size }, between(from, to, hit ? 1 : 1.3), colour);
      else show.nudge(from, Array(2).fill(shifted((1 - hands) * (to.x - from.x), (1 - hands) * (to.y - from.y))), 460);
    }
    show.delay += 110;
    if (hit) show.swell("burst", to, colour);
    else {
      show.nudge(to, [`${shifted(0.3 * to.size, -0.7 * to.size)} rotate(14deg)`], 420);
      show.float("miss", to, "miss");
    }
  },

  clash(show, { color }, from, to) {
    if (!from || !to) return;
    const knot = between(from, to, 0.5);
    show.pose(from, "blast", to);
    show.pose(to, "blast", from);
    show.beam(from, knot, colourOr(color, GOLD));
    show.beam(to, knot, KI);
    show.swell("burst", knot, "#fff");
  },

  damage(show, { blow, amount: lost }, from, to) {
    const amount = blow ?? lost;
    if (!to || amount === 0) return;
    show.pose(to, "flinch", from);
    show.nudge(to, [-7, 6, -3].map((x) => shifted(x, 0)), 260);
    if (amount) show.float("harm", to, amount.toLocaleString("en"));
  },

  heal(show, { blow, amount: gained }, from, to) {
    const amount = blow ?? gained;
    if (to && amount) show.float("gain", to, `+${amount.toLocaleString("en")}`);
  },

  charge(show, { color }, from) {
    if (!from) return;
    show.pose(from, "charge");
    show.swell("halo", from, colourOr(color, KI), [2.2, 0.8]);
  },

  transform(show, { color }, from) {
    if (!from) return;
    const colour = colourOr(color, GOLD);
    show.pose(from, "charge");
    show.flash("pillar", from, { opacity: [1, 1, 0], transform: ["scaleX(.1)", "scaleX(1)", "scaleX(1.4)"] }, 560, { colour });
    show.swell("halo", from, colour, [0.5, 4]);
    show.nudge(from, ["scale(1.35)"], 520);
  },

  use(show, { color }, from, to) {
    if (!from) return;
    show.pose(from, to && to.key !== from.key ? "blast" : "charge", to);
    show.swell("halo", to ?? from, colourOr(color, GOLD));
  },

  help(show, beat, from, to) {
    if (from && to) show.beam({ ...from, size: from.size / 3 }, to, "#8dffc0");
  },

  condition(show, { name }, from, to) {
    if (to) show.caption(to, name);
  },

  fall(show, beat, from, to) {
    if (!to) return;
    show.pose(to, "flinch", null, 0, show.delay + 200);
    show.swell("halo", to, "#fff", [1, 2.6]);
  },

  move(show, { to }, from) {
    if (!from) return;
    show.pose(from, "flight", null, 0, 400);
    if (!to) show.nudge(from, [shifted(0, -0.4 * from.size)], 350);
  },
};
