// The way from a fight to the GM's first page. A fight's own link opens nothing else, so it is
// known only to a browser that has been there.

import { remembered } from "./browser.js";
import { randomKey } from "./requests.js";

const { home: given } = document.body.dataset;
const home = given ? remembered("home", given) : remembered("home");
const logo = document.querySelector("a.logo");
let key = randomKey();

document.body.classList.toggle("homeless", !home);
const onward = document.querySelector("[data-onward]")?.dataset.onward;
if (home && onward) location.replace(home + onward);
if (home && logo && !logo.href) logo.href = home;

export const addressOf = (form) => ("home" in form.dataset ? home + form.dataset.home : form.action);

// The browser sends these itself, and may be made to twice before the next page has come.
document.addEventListener("submit", ({ target: form }) => {
  if (!form.matches("[data-leaves]")) return;
  const once = (address) => `${address.split("?")[0]}?once=${form.target ? randomKey() : key}`;
  form.action = once(addressOf(form));
  for (const button of form.querySelectorAll("[formaction]")) button.formAction = once(button.formAction);
});
addEventListener("pageshow", () => (key = randomKey()));
