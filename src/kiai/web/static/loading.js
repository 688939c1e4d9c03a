// A page whose script or style sheet was lost on the way would look alive, and do nothing.
// It is loaded again as soon as Kiai answers. Until it is whole, it has a banner that says so.

{
  const PAUSE_MS = 2_000;
  const { src } = document.currentScript;
  let isWhole = true;

  const reloadSoon = () =>
    setTimeout(async () => {
      const answer = await fetch(src).catch(() => null);
      if (answer?.headers.has("kiai") && answer.ok) location.reload();
      else reloadSoon();
    }, PAUSE_MS);

  // A form that is sent before its script has run would otherwise leave the page.
  const early = new AbortController();
  const holdBack = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
    early.signal.onabort = () => setTimeout(() => event.target.requestSubmit(event.submitter));
  };
  addEventListener("submit", holdBack, { capture: true, signal: early.signal });
  addEventListener("DOMContentLoaded", () => early.abort());

  addEventListener("error", ({ target }) => target.matches?.("script, [rel=stylesheet]") && (isWhole = false), true);
  addEventListener("load", () => (isWhole ? document.querySelector("#unloaded").remove() : reloadSoon()));
}
