// Following a fight or a saga. Each request waits at the server until there is news, or for ten
// seconds. A stream would be held back by some tunnels, and asking on a timer costs their quota.

import { remembered } from "./browser.js";
import { exchange, LOST, randomKey, ROOT } from "./requests.js";

const PAUSE_MS = 1_000;
const LONGEST_PAUSE_MS = 10_000;
const WITH_A_REASON = [404, 429, 503];

const browser = remembered("browser") ?? remembered("browser", randomKey());

/**
 * Asks at `address` with what is `known`, for as long as the link works. Calls `update` with each
 * answer, and `notify` with what is wrong, or with "".
 */
async function keepAsking(address, known, update, notify) {
  let control = null;
  let wake = () => {};
  const pause = (ms) => new Promise((resume) => setTimeout((wake = resume), ms));

  // A request that was made before a phone slept may never be answered.
  function startAgain() {
    if (document.hidden) return;
    Object.assign(control, { isStale: true }).abort();
    wake();
  }

  document.addEventListener("visibilitychange", startAgain);
  addEventListener("online", startAgain);

  for (let atOnce = true, failures = 0; ; ) {
    atOnce ||= Boolean(control?.isStale);
    const [query, asked] = [new URLSearchParams(known()).toString(), performance.now()];
    try {
      const { answer } = await exchange(`${address}?${query}&browser=${atOnce ? "" : browser}`, {}, (control = new AbortController()));
      if (answer) await update(answer);
    } catch (failure) {
      atOnce = true;
      if (control.isStale) continue;
      if (failure.status === undefined) Promise.reject(failure); // the page's own fault is for the console too
      if (failure.status === 404) document.dispatchEvent(new Event("gone"));
      if (document.body.classList.contains("leaving")) return;
      notify(WITH_A_REASON.includes(failure.status) ? failure.message : LOST);
      if (failure.status === 404) return;
      await pause(Math.min(PAUSE_MS * 1.2 ** failures++, LONGEST_PAUSE_MS));
      continue;
    }
    notify("");
    // It was not kept waiting, because this browser's other tabs have the places.
    const wasTurnedAway = !atOnce && performance.now() - asked < PAUSE_MS && query === new URLSearchParams(known()).toString();
    [atOnce, failures] = [false, 0];
    if (wasTurnedAway) await pause(PAUSE_MS);
  }
}

export function followFight({ token, ...first }, update, notify) {
  let last = { ...first, drawn: "" };
  const known = () => ({ edition: last.edition, since: last.revision, portraits: last.portraits, episode: last.episode, drawn: last.drawn });
  keepAsking(`${ROOT}/t/${token}/panels`, known, (news) => update((last = news)), notify);
}

/** `stamp` gives that of the page as it is now drawn. */
export function followSaga(token, stamp, update, notify) {
  keepAsking(`${ROOT}/s/${token}/pulse`, () => ({ stamp: stamp() }), update, notify);
}
