// Keeps the page current: on coming back to it, and while notebooks wait for their checks.
let busy = false;

async function refresh(first) {
  if (busy || document.hidden) return;
  busy = true;
  try {
    if (!first) await redraw();
    while (Number(document.querySelector("main").dataset.waiting)) {
      const body = new URLSearchParams({ _xsrf: document.querySelector("main").dataset.xsrf });
      if (!(await fetch("course/check", { method: "POST", body })).ok) throw new Error();
      await redraw();
    }
  } catch {
    document.querySelector("header .soft").textContent =
      "The course’s server is not answering, so this page may be out of date. Start it again.";
    document.querySelector("header .soft").className = "soft quote";
  } finally {
    busy = false;
  }
}

async function redraw() {
  const reply = await fetch(location.href);
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
  const [old, main] = [document, fresh].map((page) => page.querySelector("main[data-waiting]"));
  // Replacing what has not changed would swallow a click.
  if (plain(old) === plain(main)) return;
  const focused = document.activeElement.id;
  old.replaceWith(main);
  document.getElementById(focused)?.focus({ preventScroll: true });
}

const plain = (main) => main.outerHTML.replaceAll(main.dataset.xsrf, "");

addEventListener("focus", () => refresh());
document.addEventListener("visibilitychange", () => refresh());
setInterval(refresh, 5000);
refresh(true);
