// Work with no score shows why, and never a number. A name that is not known is left out.
for (const name of [
  "SubmissionUI",
  "SubmittedNotebookUI",
  "StudentUI",
  "StudentSubmissionUI",
  "StudentSubmittedNotebookUI",
]) {
  const view = window[name]?.prototype;
  if (!view) continue;
  const stock = view.render;
  const NO_SCORE = {
    needs_review: "needs review",
    missing: "not handed in",
    not_counted: "not counted",
  };
  view.render = function () {
    stock.call(this);
    const row = this.model.attributes;
    if (!row.standing) return;
    if (row.score === null) {
      this.$el.find(".code-score, .written-score, .task-score").text("");
      this.$score.attr("data-order", -1).text(NO_SCORE[row.standing]);
    } else {
      const remarks = [
        row.standing !== "graded" && "so far",
        row.late_penalty && `late: −${row.late_penalty}`,
      ];
      const remark = remarks.filter(Boolean).join(", ");
      this.$score.text(
        `${roundToPrecision(row.score, 2)} / ${row.max_score}${remark && ` (${remark})`}`,
      );
      if (row.standing === "awaiting_marks") this.$el.find(".written-score").append(" (so far)");
    }
    const garbled = `${row.last_name ?? "None"}, ${row.first_name ?? "None"}`;
    const known =
      [row.last_name, row.first_name].filter(Boolean).join(", ") || (row.student ?? row.id);
    this.$el
      .find("td, a")
      .filter((_, cell) => !cell.children.length && cell.textContent === garbled)
      .text(known);
  };
}

// nbgrader puts ids into addresses as they are, where `#`, `?`, `%` and a backslash mean more.
function linkToStudent(view, keys) {
  const stock = view.render;
  view.render = function () {
    stock.call(this);
    const path = keys.map((key) => encodeURIComponent(this.model.get(key))).join("/");
    const link = this.$el.find("a[href*='/formgrader/manage_students/']");
    link.attr("href", `${base_url}/formgrader/manage_students/${path}`);
  };
}
if (window.StudentUI) linkToStudent(StudentUI.prototype, ["id"]);
if (window.SubmissionUI) {
  linkToStudent(SubmissionUI.prototype, ["student", "name"]);
  for (const button of ["autograde", "generate_feedback", "release_feedback"]) {
    const stock = SubmissionUI.prototype[button];
    SubmissionUI.prototype[button] = function () {
      const row = this.model.attributes;
      const { student, name } = row;
      Object.assign(row, { student: encodeURIComponent(student), name: encodeURIComponent(name) });
      stock.call(this);
      Object.assign(row, { student, name });
    };
  }
}
