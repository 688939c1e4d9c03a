// Bringing part of a page up to date in place, so that a field that is being typed in stays put.

const KEPT_ATTRIBUTES = ["open", "data-implied", "aria-invalid", "class"];
const FILLED_BY_SCRIPT = ".error, [data-figures], [data-says]";

function copyAttributes(old, now) {
  for (const name of new Set([...old.getAttributeNames(), ...now.getAttributeNames()])) {
    if (KEPT_ATTRIBUTES.includes(name) || old.getAttribute(name) === now.getAttribute(name)) continue;
    if (now.hasAttribute(name)) old.setAttribute(name, now.getAttribute(name));
    else old.removeAttribute(name);
  }
}

const isAlike = (old, now) => old.nodeName === now.nodeName && old.id === now.id && old.type === now.type && old.classList?.[0] === now.classList?.[0];

/** Makes the children of `old` as those of `now`. A field that `isBusy` keeps what it holds. */
export function morph(old, now, isBusy) {
  const children = [...now.childNodes];
  while (old.childNodes.length > children.length) old.lastChild.remove();
  children.forEach((fresh, place) => {
    const stale = old.childNodes[place];
    if (!stale) old.append(fresh);
    else if (!isAlike(stale, fresh)) stale.replaceWith(fresh);
    else if (fresh.nodeType !== Node.ELEMENT_NODE) stale.nodeValue = fresh.nodeValue;
    else if (!stale.matches(FILLED_BY_SCRIPT) && !isBusy(stale)) {
      const { value, checked } = fresh;
      copyAttributes(stale, fresh);
      morph(stale, fresh, isBusy);
      if (!stale.matches("input, select, textarea")) return;
      if (stale.value !== value) stale.value = value;
      if (checked !== undefined) stale.checked = checked;
    }
  });
}
