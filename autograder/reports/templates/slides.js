// The address holds the slide and its step, so that a reload keeps the place.
const slides = [...document.querySelectorAll("article")];
const places = slides.flatMap((slide, index) =>
  [...slide.querySelectorAll(".step")].map((_, step) => `#${index + 1}.${step}`));
const root = document.documentElement;
let partner = window.name === "speaker" ? window.opener : null;
if (partner) root.classList.add("notes", "speaker");

const here = () => Math.max(0, places.indexOf(location.hash), places.indexOf(`${location.hash}.0`));

function show() {
  const [number, shown] = places[here()].slice(1).split(".").map(Number);
  slides.forEach((slide, index) => slide.classList.toggle("current", index + 1 === number));
  slides[number - 1].querySelectorAll(".step")
    .forEach((step, index) => step.classList.toggle("waiting", index > shown));
}

function go(index, tell = true) {
  const place = Math.min(Math.max(index, 0), places.length - 1);
  history.replaceState(null, "", places[place]);
  show();
  if (tell) partner?.postMessage(place, "*");
}

const next = () => go(here() + 1);
const back = () => go(here() - 1);
const keys = {
  arrowright: next, arrowdown: next, pagedown: next, " ": next, enter: next,
  arrowleft: back, arrowup: back, pageup: back, backspace: back,
  home: () => go(0),
  end: () => go(places.length),
  n: () => root.classList.toggle("notes"),
  f: () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen()),
  s: () => { if (window.name !== "speaker") partner = open(location.href, "speaker", "width=900,height=720"); },
};

addEventListener("keydown", (event) => {
  const act = keys[event.key.toLowerCase()];
  if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  act();
});
addEventListener("click", (event) => {
  if (!event.target.closest("a, aside")) (event.clientX < innerWidth / 4 ? back : next)();
});
addEventListener("message", (event) => {
  if (event.source === partner && Number.isInteger(event.data)) go(event.data, false);
});
addEventListener("hashchange", show);
show();
