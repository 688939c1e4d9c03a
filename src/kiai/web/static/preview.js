// The builder's map: the fight as it would start, the GM's own picture, and a ruler for its grid.

import { allowDragging } from "./dragging.js";
import { $, $$, ask, on, reporting, toast } from "./page.js";
import { Stage } from "./stage.js";

const stage = new Stage($("#arena"));
const { action } = $("#builder");
const addressOf = (picture) => `${action}/pictures/${encodeURIComponent(picture)}`;

/** While the encounter has errors there is no scene, and the last one stays. */
export function showPreview(scene) {
  for (const each of $$("[data-picture]")) each[each.matches("a") ? "href" : "src"] ||= addressOf(each.dataset.picture);
  if (!scene) return;
  $("#preview").hidden = false;
  stage.show({ ...scene, setting: { ...scene.setting, pictures: scene.setting.pictures?.map(addressOf) } });
}

function measure(ruler, down) {
  const { left, top, width } = ruler.getBoundingClientRect();
  const line = $("line", ruler);
  const draw = ({ clientX, clientY }) => {
    const ends = { x1: down.clientX - left, y1: down.clientY - top, x2: clientX - left, y2: clientY - top };
    for (const [name, value] of Object.entries(ends)) line.setAttribute(name, value);
    return Math.hypot(ends.x2 - ends.x1, ends.y2 - ends.y1);
  };
  ruler.setPointerCapture(down.pointerId);
  ruler.onpointermove = draw;
  ruler.onpointerup = (up) => {
    ruler.onpointermove = ruler.onpointerup = null;
    const [length, columns] = [draw(up), $('[name="scene.columns"]')];
    if (length < 10) return;
    columns.value = Math.max(1, Math.round((width * $("#squares").valueAsNumber) / length)) || "";
    $('[name="scene.rows"]').value = "";
    columns.dispatchEvent(new Event("input", { bubbles: true }));
  };
}

/** `press` gives the builder one of its buttons. */
export function startPreview(press) {
  stage.look({ whole: true });
  allowDragging(stage, ({ key, zone }, [x, y]) => press(`put/${key ?? `zone${zone}`}/${x}/${y}`));
  on("pointerdown", "#ruler", measure);
  on("change", "#backdrop", (input) => {
    const [file] = input.files;
    input.value = "";
    reporting(null, async () => {
      if (file.size > input.dataset.most) throw new Error(`${file.name} is over the limit of ${input.dataset.most / 1e6} MB.`);
      toast("Reading the picture…");
      const { then } = await ask(`${action}/backdrop?${new URLSearchParams({ file: file.name })}`, file);
      toast("");
      await press(then);
    });
  });
}
