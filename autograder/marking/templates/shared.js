const $ = (selector) => document.querySelector(selector);

// Only `innerHTML` makes markup, and it is only given what the Markdown renderer has cleaned.
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const rounded = (points) => Math.round(points * 1e4) / 1e4;
const fields = (marking) => [marking.ticks, marking.points, marking.comments, marking.in_doubt];
const alike = (one, other) => JSON.stringify(fields(one)) === JSON.stringify(fields(other));
const isGiven = (marking) => marking.ticks !== null || marking.points !== null;

// A number with only one reading, or an error that says what to type.
function readPoints(typed, least, most) {
  const text = typed.trim().replace("−", "-");
  if (!/^[-+]?(\d+\.?\d{0,4}|\.\d{1,4})$/.test(text)) {
    throw new Error(`“${typed}” was not saved. Type a number with a point, such as 0.5.`);
  }
  if (Number(text) < least || Number(text) > most) {
    throw new Error(`${text} was not saved. It must be from ${least} to ${most}.`);
  }
  return Number(text);
}

// What the browser remembers for this lesson or pack. It may be full, or switched off.
const memory = {
  prefix: `svm-course ${DATA.key} `,
  works: true,
  get(name) {
    try {
      return JSON.parse(localStorage.getItem(this.prefix + name));
    } catch {
      return null;
    }
  },
  set(name, value) {
    try {
      if (value === null) localStorage.removeItem(this.prefix + name);
      else localStorage.setItem(this.prefix + name, JSON.stringify(value));
    } catch {
      this.works = false;
    }
  },
  names(start) {
    try {
      const own = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix + start));
      return own.map((key) => key.slice(this.prefix.length)).sort();
    } catch {
      return [];
    }
  },
};
memory.set("opened", true);

function showTrouble(text) {
  $("#trouble").hidden = !text;
  $("#trouble").textContent = text;
}

// Stays until it is dismissed.
function announce(text, { className = "", show = null, dismissed = () => {} } = {}) {
  const notice = make("p", { className, role: "alert" }, text);
  const button = (label, action) => make("button", { onclick: action }, label);
  if (show) notice.append(button("Show it", show));
  notice.append(button("Dismiss", () => (notice.remove(), dismissed())));
  $("#alerts").append(notice);
}
