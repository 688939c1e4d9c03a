// The GM's first page: searching it as the words are typed.

import { refresh } from "./forms.js";
import { on, onSubmit, toast } from "./page.js";

let typing = null;

function search(form) {
  clearTimeout(typing);
  history.replaceState(null, "", `?${new URLSearchParams(new FormData(form))}`);
  refresh().catch((error) => toast(error.message));
}

on("input", "#search", (form) => {
  clearTimeout(typing);
  typing = setTimeout(search, 200, form);
});

onSubmit("#search", search);
