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

// JupyterLab ignores the cell in an address, and loading it anew would disturb unsaved work.
// So its tab is kept, and asked to open the notebook.
async function openLesson(event) {
  const link = event.target.closest("a[target=lessons]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const tab = window.open("", link.target);
  if (!tab) return;
  event.preventDefault();
  if (!appIn(tab)) tab.location = link.href;
  tab.focus();
  const path = decodeURIComponent(link.pathname.split("/lab/tree/")[1] ?? "");
  for (let tries = 0; tries < 600 && !tab.closed && !appIn(tab); tries++) await pause(200);
  const app = appIn(tab);
  if (!app || !path) return;
  await app.restored;
  const panel = await app.commands.execute("docmanager:open", { path });
  await panel.context.ready;
  await panel.revealed;
  const id = decodeURIComponent(link.hash.replace("#cell-id=", ""));
  const index = panel.content.widgets.findIndex((cell) => cell.model.id === id);
  if (index < 0) return;
  panel.content.activeCellIndex = index;
  await reveal(panel.content, index);
}

// JupyterLab adds cells to the page when it has time, and waits ten seconds at most for one.
// Those above then change height as their mathematics is drawn, so the cell is found twice.
async function reveal(notebook, index) {
  const [above, node] = [Math.max(index - 1, 0), index].map((i) => notebook.widgets[i].node);
  for (let tries = 0, found = 0; tries < 240 && found < 2; tries++) {
    if (notebook.isDisposed || notebook.activeCellIndex !== index) return;
    notebook.scrollToItem(index, "center").catch(() => {});
    await pause(500);
    const [cell, view] = [node, notebook.node].map((each) => each.getBoundingClientRect());
    if (above.isConnected && cell.bottom > view.top && cell.top < view.bottom) found++;
  }
}

function appIn(tab) {
  try {
    return tab.jupyterapp;
  } catch {
    return undefined; // The tab has gone to another site.
  }
}

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

addEventListener("click", openLesson);
addEventListener("focus", () => refresh());
document.addEventListener("visibilitychange", () => refresh());
setInterval(refresh, 5000);
refresh(true);
