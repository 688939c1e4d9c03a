// A player at a saga's table goes back to their own page once the episode is closed or, if they
// have come to read it again, once another begins.

import { leaveFor } from "./taps.js";

const { saga, own } = document.querySelector("[data-saga]").dataset;
const { episode: openAtFirst } = document.querySelector("#table").dataset;

// The GM's undo has taken the episode away.
document.addEventListener("gone", () => leaveFor(saga));
document.addEventListener("news", ({ detail: { episode } }) => {
  if (location.search ? episode && episode !== openAtFirst : episode !== own) leaveFor(saga);
});
