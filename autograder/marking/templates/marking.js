const TEXTS_AHEAD = 20;
const MOST_UNDONE = 200;
let state = { questions: [], reviews: [] };
// `group` is the answer and those identical to it that had the same mark when it was opened.
const here = { question: null, answer: null, group: [], drawn: null };
const lastGiven = new Map();
const steps = memory.get("steps") ?? [];

const questionNamed = (name) => state.questions.find((question) => question.name === name);
const waits = (question, { marking }) =>
  marking.in_doubt || (question.points > 0 && !isGiven(marking));
const waiting = (question) => question.answers.filter((answer) => waits(question, answer));

function scoreOf(question, { ticks, points }) {
  if (ticks === null) return points;
  const earned = question.rubric.filter(({ id }) => ticks.includes(id));
  const sum = earned.reduce((total, { line }) => total + line.points, 0);
  return rounded(Math.min(Math.max(sum, 0), question.points));
}

function described({ question, marking }) {
  const score = questionNamed(question)
    ? scoreOf(questionNamed(question), marking)
    : marking.points;
  const comments = marking.comments.map((comment) => ` and “${comment}”`).join("");
  return `your ${score === null ? "change" : `mark of ${score}`}${comments}`;
}

// ---- Moving about

function takeState(fresh) {
  state = fresh;
  state.questions.flatMap(({ comments }) => comments).forEach((pair) => drawnComments.set(...pair));
  const [name, id] = here.answer ? [here.question.name, here.answer.id] : placeInAddress();
  const own = new Set(here.group.map((answer) => answer.id));
  const holds = (question) => question.answers.some((answer) => answer.id === (id ?? DATA.start));
  const question =
    questionNamed(name) ??
    state.questions.find(holds) ??
    state.questions.find((one) => waiting(one).length) ??
    state.questions[0];
  display(question, id ?? DATA.start, own);
  if (here.answer) history.replaceState(null, "", address());
}

const placeInAddress = () => location.hash.slice(1).split("/").map(decodeURIComponent);
const address = () => `#${encodeURIComponent(here.question.name)}/${here.answer.id}`;

function display(question, id, only = new Set()) {
  const answers = question?.answers ?? [];
  const answer =
    answers.find((one) => one.id === id) ?? (question && waiting(question)[0]) ?? answers[0];
  const isTwin = (other) => other.work === answer.work && alike(other.marking, answer.marking);
  const group = answers.filter((other) => isTwin(other) && (!only.has(id) || only.has(other.id)));
  Object.assign(here, { question, answer, group });
  draw();
}

function goTo(name, id, only) {
  if (!questionNamed(name) || !commitDrafts()) return;
  $("#alerts .news")?.remove();
  display(questionNamed(name), id, only);
  if (here.answer) location.hash = address();
}

// The answers after this one, round to the start.
function onwards() {
  const { answers } = here.question;
  const place = answers.indexOf(here.answer);
  const own = new Set(here.group);
  return [...answers.slice(place + 1), ...answers.slice(0, place)].filter((one) => !own.has(one));
}

function nextUnmarked() {
  if (!commitDrafts()) return;
  const { question } = here;
  const others = onwards();
  const answer = question.points ? others.find((one) => waits(question, one)) : others[0];
  if (answer) return goTo(question.name, answer.id);
  const another = state.questions.find((one) => one !== question && waiting(one).length);
  if (another) return goTo(another.name);
  if (!waiting(question).length && !$("#alerts .news")) {
    const reviews = `${counted(state.reviews.length, "submission")} to review: press V.`;
    const next = state.reviews.length ? reviews : store.finished;
    announce(`Every answer has a mark. ${next}`, { className: "news" });
  }
}

function turnQuestion(by) {
  const { questions } = state;
  goTo(questions.at((questions.indexOf(here.question) + by) % questions.length).name);
}

// ---- Changing a mark

function save(question, answers, marking) {
  const [{ work, marking: seen }] = answers;
  const [ids, lines] = [answers, question.rubric].map((items) => items.map(({ id }) => id));
  store.save({ question: question.name, ids, work, lines, seen, marking });
  const isNewMark = !alike({ ...seen, comments: [] }, { ...marking, comments: [] });
  for (const answer of answers)
    Object.assign(answer, { marking }, isNewMark && { marker: store.marker });
  return { question: question.name, ids, work, from: seen, to: marking };
}

function change(parts) {
  const { question, answer, group } = here;
  const marking = { ...answer.marking, ...parts };
  if ("ticks" in parts) emptyBox($("#points"));
  // An answer that is not on the screen cannot be marked.
  if (!store.text(question, answer) || alike(marking, answer.marking)) return;
  remember(save(question, group, marking));
  if (isGiven(marking)) lastGiven.set(question.name, marking);
  draw();
}

const give = (ticks, points = null) =>
  change({ ticks: ticks?.sort() ?? null, points, in_doubt: false });
const toggled = (list, item) =>
  list.includes(item) ? list.filter((one) => one !== item) : [...list, item];
const toggleLine = (item) => item && give(toggled(here.answer.marking.ticks ?? [], item.id));
const toggleComment = (text) => change({ comments: toggled(here.answer.marking.comments, text) });

function keepSteps() {
  memory.set(
    "steps",
    steps.filter(({ answers }) => !answers),
  );
}

function remember(step) {
  steps.push(step);
  steps.splice(0, steps.length - MOST_UNDONE);
  keepSteps();
}

async function undo() {
  const step = steps.pop();
  keepSteps();
  const question = questionNamed(step?.question);
  if (!question) return;
  if (step.ids) {
    const own = new Set(step.ids);
    const isAsLeft = (one) =>
      own.has(one.id) && one.work === step.work && alike(one.marking, step.to);
    const answers = question.answers.filter(isAsLeft);
    if (answers.length) save(question, answers, step.from);
    else announce("That was not undone, because the answer or its mark has changed since.");
    return goTo(question.name, step.ids[0], own);
  }
  try {
    if (step.key) await store.editLine(question, step.key, step.to, step.from);
    else if (!step.answers) await rewordComment(question, step.wording, step.old);
    for (const { id, work, marking } of step.answers ?? []) {
      const answer = question.answers.find((one) => one.id === id && one.work === work);
      if (!answer) continue;
      const now = answer.marking.comments;
      const comments = [
        ...new Set([...marking.comments, ...now.filter((t) => t !== step.wording)]),
      ];
      save(question, [answer], { ...answer.marking, comments });
    }
    draw();
  } catch (error) {
    steps.push(step);
    announce(error.message);
  }
}

// ---- The two boxes

const BOXES = [$("#points"), $("#comment")];
const draftName = (box) => `draft ${here.question.name} ${here.answer.id} ${box.id}`;

function emptyBox(box) {
  box.value = "";
  memory.set(draftName(box), null);
  $("#points-error").textContent = "";
}

// An untouched box saves nothing. False if a number is refused.
function commitDrafts() {
  if (!here.answer || !store.text(here.question, here.answer)) return true;
  const [points, comment] = BOXES;
  const text = asComment(comment.value);
  emptyBox(comment);
  if (text && !here.answer.marking.comments.includes(text)) toggleComment(text);
  try {
    if (points.value.trim()) give(null, readPoints(points.value, 0, here.question.points));
  } catch (error) {
    $("#points-error").textContent = error.message;
    points.focus();
    points.select();
    return false;
  }
  emptyBox(points);
  return true;
}

for (const box of BOXES) {
  box.oninput = () => (memory.set(draftName(box), box.value || null), drawTools());
  box.onkeydown = (event) => {
    if (event.isComposing || event.shiftKey || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") emptyBox(box);
    if (commitDrafts()) box.blur();
    drawTools();
  };
}

// ---- Drawing

function fill(selector, html) {
  const element = $(selector);
  if (element.filled !== html) element.innerHTML = element.filled = html;
}

function draw() {
  const { question, answer } = here;
  drawHeader();
  $("main").hidden = !answer;
  $("#empty").hidden = Boolean(answer);
  $("#empty").textContent = question
    ? "Nobody has answered this."
    : "This lesson has no written questions.";
  if (!answer) return;
  for (const part of ["model", "guidance"]) fill(`#${part}`, question[part]);
  fill("#question", question.text);
  const key = `${question.name} ${answer.id}`;
  if (here.drawn !== key) {
    here.drawn = key;
    $("#sheet").scrollTop = 0;
    for (const box of BOXES) box.value = memory.get(draftName(box)) ?? "";
  }
  drawAnswer();
  drawTools();
  const others = onwards();
  const works = new Set();
  const isNew = (one) => works.size < TEXTS_AHEAD && !works.has(one.work) && works.add(one.work);
  const ahead = others.filter((one) => waits(question, one) && isNew(one));
  store.fetchTexts(question, [answer, ...ahead, ...others.slice(0, 3), ...others.slice(-3)]);
}

function drawHeader() {
  const left = state.questions.map((question) => waiting(question).length);
  const all = left.reduce((sum, count) => sum + count, 0);
  const total = state.questions.reduce((sum, q) => sum + (q.points ? q.answers.length : 0), 0);
  const tabs = state.questions.map((question, place) => {
    const label = `Question ${place + 1} · ${question.points ? left[place] || "✓" : "no points"}`;
    const tab = make("button", { onclick: () => goTo(question.name) }, label);
    tab.setAttribute("aria-current", question === here.question);
    return tab;
  });
  replaceKeepingFocus($("#tabs"), tabs.length > 1 ? tabs : []);
  $("#left").textContent = all ? `${all.toLocaleString("en")} left` : "All marked";
  $("#progress").value = total ? 1 - all / total : 1;
  const doubts = state.questions.flatMap((q) =>
    q.answers.filter(({ marking }) => marking.in_doubt),
  );
  $("#review-count")?.replaceChildren(String(doubts.length + state.reviews.length || ""));
}

function drawAnswer() {
  const { question, answer, group } = here;
  const text = store.text(question, answer);
  const place = question.answers.indexOf(answer) + 1;
  const blank =
    '<p class="soft">Nothing is in the answer cell. Press N to see the whole notebook.</p>';
  $("#position").textContent = `Answer ${place} of ${question.answers.length}`;
  $("#identical").textContent =
    group.length > 1 ? `${group.length} identical answers, marked as one` : "";
  fill(
    "#answer",
    text ? text.html || blank + text.elsewhere : '<p class="soft">Waiting for the server…</p>',
  );
  $("#doubt").hidden = !answer.marking.in_doubt;
  $("#doubt span").textContent = answer.doubt ?? "This mark waits to be confirmed.";
  $("#before").hidden = !(text?.before && answer.marking.in_doubt);
  fill("#before div", text?.before || "");
  $("#notes").hidden = !text?.notes.length;
  fill("#notes ul", (text?.notes ?? []).map((note) => `<li>${note}</li>`).join(""));
}

function drawTools() {
  const { question, answer } = here;
  const { marking } = answer;
  const score = scoreOf(question, marking);
  $("#score").className = score === null ? "" : "given";
  $("#score").replaceChildren(make("b", {}, score ?? "–"), ` of ${question.points}`);
  const how = `${marking.ticks || !question.rubric.length ? "Marked" : "Typed in"}`;
  const by = score === null ? "Not marked" : how + (answer.marker ? ` by ${answer.marker}` : "");
  $("#given").textContent = by + (answer.extra ? `, with ${answer.extra} of extra credit` : "");
  const lines = question.rubric.map((item, place) => {
    const { points } = item.line;
    const label = make("span", { innerHTML: item.html });
    const figure = points < 0 ? `−${-points}` : `+${points}`;
    return choice(
      place < 9 ? place + 1 : "",
      label,
      figure,
      Boolean(marking.ticks?.includes(item.id)),
      {
        toggle: () => toggleLine(item),
        edit: store.editLine && (() => editLine(question, item)),
      },
    );
  });
  replaceKeepingFocus($("#rubric"), lines);
  const most = rounded(
    question.rubric.reduce((sum, { line }) => sum + Math.max(line.points, 0), 0),
  );
  const fallsShort = lines.length && most < question.points;
  $("#rubric-warning").textContent = fallsShort
    ? `These lines add up to only ${most} of ${question.points}.`
    : "";
  replaceKeepingFocus(
    $("#comments"),
    commentItems(question, marking.comments, $("#comment").value),
  );
}

function replaceKeepingFocus(list, items) {
  const place = [...list.querySelectorAll("button")].indexOf(document.activeElement);
  list.replaceChildren(...items);
  list.querySelectorAll("button")[place]?.focus();
}

// ---- Keys and buttons

const earning = () =>
  here.question.rubric.filter(({ line }) => line.points > 0).map(({ id }) => id);
const WITH_AN_ANSWER = {
  next: nextUnmarked,
  following: () => onwards().length && goTo(here.question.name, onwards()[0].id),
  previous: () => onwards().length && goTo(here.question.name, onwards().at(-1).id),
  none: () => (here.question.rubric.length ? give([]) : give(null, 0)),
  all: () => (earning().length ? give(earning()) : give(null, here.question.points)),
  same: () =>
    lastGiven.has(here.question.name) &&
    change({ ...lastGiven.get(here.question.name), in_doubt: false }),
  clear: () => give(null),
  keep: () =>
    here.answer.marking.points > here.question.points
      ? $("#points").focus()
      : change({ in_doubt: false }),
  points: () => $("#points").focus(),
  comment: () => $("#comment").focus(),
  up: () => $("#sheet").scrollBy(0, -80),
  down: () => $("#sheet").scrollBy(0, 80),
  addLine: () => editLine(here.question, null),
  notebook: () => DATA.formgrader && openNotebook(here.answer.id),
};
const ANYWHERE = {
  undo,
  earlier: () => here.question && turnQuestion(-1),
  later: () => here.question && turnQuestion(1),
  reviews: () => DATA.api && showReviews(),
  markers: () => DATA.api && showMarkers(),
  help: () => $("#help-dialog").showModal(),
};
const KEYS = {
  enter: "next",
  " ": "next",
  arrowright: "following",
  arrowleft: "previous",
  arrowup: "up",
  arrowdown: "down",
  a: "all",
  s: "same",
  x: "clear",
  k: "keep",
  p: "points",
  c: "comment",
  n: "notebook",
  z: "undo",
  "[": "earlier",
  "]": "later",
  pageup: "earlier",
  pagedown: "later",
  v: "reviews",
  m: "markers",
  "?": "help",
};
const actionNamed = (name) => ANYWHERE[name] ?? (here.answer && WITH_AN_ANSWER[name]);

let lastDigit = "";

function typePoints(start) {
  $("#points").value = start;
  $("#points").focus();
  $("#points").oninput();
}

function actionForKey(event) {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey) return key === "z" && !event.shiftKey && undo;
  if (KEYS[key]) return actionNamed(KEYS[key]);
  if (!here.answer) return null;
  // By its place as well, since a French keyboard needs Shift for digits.
  const digit = /^\d$/.test(key) ? key : event.code.match(/^Digit(\d)$/)?.[1];
  if (digit && !here.question.rubric.length) return () => typePoints(digit);
  // Someone who types 1.5 means the number, and not lines 1 and 5.
  if (!digit && [".", ","].includes(key)) return () => typePoints(lastDigit + key);
  if (digit === "0") return WITH_AN_ANSWER.none;
  if (digit) return () => toggleLine(here.question.rubric[digit - 1]);
  const comment = commentForKey(here.question, event);
  return comment && (() => toggleComment(comment));
}

addEventListener("keydown", (event) => {
  const { target, key } = event;
  if ($("dialog[open]") || target.matches("input, textarea")) return;
  if (target.matches("button, a") && ["Enter", " "].includes(key)) return;
  if (target.matches("#reference") && ["ArrowUp", "ArrowDown"].includes(key)) return;
  const action = actionForKey(event);
  if (!action) return;
  event.preventDefault();
  if (event.repeat && !key.startsWith("Arrow")) return;
  if (target.matches("button")) target.blur();
  action();
  lastDigit = /^\d$/.test(key) ? key : "";
});
// A button that kept the focus after a click would take the next Enter for itself.
addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());
addEventListener("click", ({ target }) =>
  actionNamed(target.closest("[data-action]")?.dataset.action)?.(),
);
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("close", () => $("dialog[open]") || document.activeElement.blur());
}
addEventListener("hashchange", () => {
  const [name, id] = placeInAddress();
  if (here.answer && location.hash !== address() && questionNamed(name))
    display(questionNamed(name), id);
});

store.start();
