// A player who is reading the whole story is still taken to a fight that starts.

import { followSaga } from "./follow.js";
import { leaveFor } from "./taps.js";

let last = { ...document.querySelector("main").dataset };

function update(pulse) {
  if (pulse.table && pulse.table !== last.table) leaveFor(pulse.table);
  last = pulse;
}

followSaga(last.token, () => last.stamp, update, () => {});
