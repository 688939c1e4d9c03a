// Keeping a phone's keyboard from correcting names and lines. A box for prose says autocorrect="on".

const BOXES = "input:not([type]), input[type=text], input[type=search], textarea";
const AS_TYPED = { autocorrect: "off", autocapitalize: "none", spellcheck: "false" };

function markBoxes() {
  for (const box of document.querySelectorAll(BOXES)) {
    if (box.hasAttribute("autocorrect")) continue;
    for (const [name, value] of Object.entries(AS_TYPED)) box.setAttribute(name, value);
  }
}

markBoxes();
new MutationObserver(markBoxes).observe(document.body, { subtree: true, childList: true });
