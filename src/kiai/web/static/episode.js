// A player at a saga's table goes back to their own page once the episode is closed or, if they
// have come to read it again or to practise, once another begins.

import { on, reporting } from "./page.js";
import { post, ROOT } from "./requests.js";
import { leaveFor } from "./taps.js";

const ALREADY_DONE = 409;
const { saga, own } = document.querySelector("[data-saga]").dataset;
const { episode: openAtFirst } = document.querySelector("#table").dataset;

// The GM's undo has taken the episode away.
document.addEventListener("gone", () => leaveFor(saga));
document.addEventListener("news", ({ detail: { episode } }) => {
  if (location.search ? episode && episode !== openAtFirst : episode !== own) leaveFor(saga);
});

on("click", "[data-go-on]", () =>
  reporting(null, async () => {
    await post(`${ROOT}/api/${saga.split("/").pop()}/saga/command`, { command: "go on", fields: { step: own } }).catch((failure) => {
      if (failure.status !== ALREADY_DONE) throw failure;
    });
    leaveFor(saga);
  }),
);
