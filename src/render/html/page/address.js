// The part of the address after `#` says what is open, and how the grid is sorted and searched.
// So a link or a reload shows the same, and Back closes the panel.

/** @typedef {Record<string, string | null>} Changes where null or "" takes a key away */

/** @type {(() => void)[]} */
const followers = [];

addEventListener("popstate", () => followers.forEach((follow) => follow()));

export function address() {
  return new URLSearchParams(location.hash.slice(1));
}

/** Calls `follow` now, and whenever the address changes. @param {() => void} follow */
export function followAddress(follow) {
  followers.push(follow);
  follow();
}

/** A step that Back takes back. @param {Changes} changes */
export function goTo(changes) {
  history.pushState(stepsTaken() + 1, "", changed(changes));
  followers.forEach((follow) => follow());
}

/** A change that leaves no step in the history. @param {Changes} changes */
export function amendAddress(changes) {
  history.replaceState(history.state, "", changed(changes));
  followers.forEach((follow) => follow());
}

/** Takes back every `goTo`; `changes` undo what a link from elsewhere has opened. @param {Changes} changes */
export function goBack(changes) {
  if (stepsTaken() === 0) {
    amendAddress(changes);
    return;
  }
  addEventListener("popstate", () => amendAddress(changes), { once: true });
  history.go(-stepsTaken());
}

function stepsTaken() {
  return Number(history.state);
}

/** @param {Changes} changes */
function changed(changes) {
  const keys = address();
  for (const [key, value] of Object.entries(changes)) {
    if (value) keys.set(key, value);
    else keys.delete(key);
  }
  return `#${keys}`;
}
