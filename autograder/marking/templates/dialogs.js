// Stays open, with its error, until `save` succeeds. What is typed outlives a reload.
function openEditor(title, subject, boxes, reach, save) {
  const name = `editing ${subject}`;
  const draft = memory.get(name) ?? [];
  const inputs = boxes.map(({ value, rows }, place) =>
    make(rows ? "textarea" : "input", { value: draft[place] ?? value, rows, maxLength: 5000 }),
  );
  const values = () => inputs.map((input) => input.value);
  const close = () => (memory.set(name, null), $("#edit-dialog").close());
  $("#edit-title").textContent = title;
  $("#edit-reach").textContent = reach;
  $("#edit-error").textContent = "";
  $("#edit-fields").replaceChildren(
    ...boxes.map(({ label }, place) => make("label", { className: "field" }, label, inputs[place])),
  );
  $("#edit-form").oninput = () => memory.set(name, values());
  $("#edit-cancel").onclick = $("#edit-dialog").oncancel = close;
  $("#edit-form").onsubmit = async (event) => {
    event.preventDefault();
    try {
      await save(...values());
      close();
    } catch (error) {
      $("#edit-error").textContent = error.message;
    }
  };
  $("#edit-dialog").showModal();
}

function editComment(question, old) {
  const reach = `This changes the ${counted(usesOf(question).get(old) ?? 0, "answer")} with this comment.`;
  const box = {
    label: "Markdown and TeX work. Empty it to remove the comment.",
    value: old,
    rows: 4,
  };
  openEditor("Reword a comment", old, [box], reach, async (typed) => {
    const wording = asComment(typed);
    const holders = question.answers.filter(({ marking }) => marking.comments.includes(old));
    const step = { question: question.name, old, wording };
    // Once two comments are one, or one is gone, only each answer's own past can undo it.
    if (!wording || usesOf(question).has(wording)) {
      step.answers = holders.map(({ id, work, marking }) => ({ id, work, marking }));
    }
    await rewordComment(question, old, wording);
    remember(step);
  });
}

function editLine(question, item) {
  const line = item?.line ?? { points: 1, text: "", feedback: "" };
  const holders = question.answers.filter(({ marking }) => marking.ticks?.includes(item?.id));
  const boxes = [
    { label: "Points. Below 0, it is a deduction.", value: line.points },
    { label: "What the marker sees", value: line.text, rows: 3 },
    {
      label: "What students see, with a tick or a cross. Leave the answer out.",
      value: line.feedback,
      rows: 2,
    },
  ];
  const reach = item
    ? `New points change the ${counted(holders.length, "answer")} with this line.`
    : "";
  const title = item ? "Change a rubric line" : "Add a rubric line";
  openEditor(title, item?.id ?? question.name, boxes, reach, async (typed, text, feedback) => {
    const points = readPoints(typed, -question.points, question.points);
    if (!text.trim()) throw new Error("Say what the line is for.");
    const edited = { points, text: text.trim(), feedback: feedback.trim() };
    await store.editLine(question, item?.id ?? null, item?.line ?? null, edited);
    if (item) remember({ question: question.name, key: item.id, from: line, to: edited });
  });
}

const openNotebook = (id) => window.open(`${DATA.formgrader}submissions/${id}/`, "_blank");

function reviewItems() {
  const item = (reasons, label, action) => {
    const onclick = () => ($("#reviews-dialog").close(), action());
    return make(
      "li",
      {},
      make("div", {}, ...reasons),
      ...(action ? [make("button", { onclick }, label)] : []),
    );
  };
  const doubts = state.questions.flatMap((question, place) =>
    question.answers
      .filter(({ marking }) => marking.in_doubt)
      .map(({ id, doubt }) =>
        item(
          [`Question ${place + 1}: ${doubt ?? "Its mark waits to be confirmed."}`],
          "Show it",
          () => goTo(question.name, id),
        ),
      ),
  );
  const reviews = state.reviews.map(({ id, key, reasons }) => {
    const paragraphs = reasons.map((innerHTML) => make("p", { innerHTML }));
    const row = item(paragraphs, "Notebook", id && (() => openNotebook(id)));
    const onclick = async ({ target }) => (target.textContent = await store.whose(key));
    row.append(make("button", { onclick }, "Whose?"));
    return row;
  });
  return [...doubts, ...reviews];
}

function showReviews() {
  const items = reviewItems();
  $("#reviews").replaceChildren(...(items.length ? items : [make("li", {}, "Nothing does.")]));
  $("#reviews-dialog").showModal();
}

async function showMarkers() {
  $("#marker").value = store.marker;
  $("#marker").oninput = ({ target }) => (store.marker = target.value.trim());
  $("#markers-dialog").showModal();
  await store.refresh();
  const rows = (here.question?.means ?? []).map(([marker, answers, mean]) => {
    const bar = make("div", { className: "bar" });
    bar.style.width = `${(100 * mean) / (here.question.points || 1)}%`;
    return make(
      "tr",
      {},
      ...[marker, answers, mean.toFixed(2), bar].map((cell) => make("td", {}, cell)),
    );
  });
  $("#means").replaceChildren(...rows);
}
