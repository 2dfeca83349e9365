// formgrader saves a whole row whenever a box is left, and bends a bad number into range. Here a
// box saves only what was typed into it, together with the value that this replaces.
(() => {
  const work = $("meta[name=work]").attr("content");
  const boxes = [];
  let saves = Promise.resolve();

  function stored(name, ...value) {
    try {
      if (!value.length) return localStorage.getItem(name);
      if (value[0] === null) localStorage.removeItem(name);
      else localStorage.setItem(name, value[0]);
    } catch {
      return null; // Storage is switched off, or full.
    }
  }

  class Box {
    constructor(view, $input, field) {
      Object.assign(this, { view, $input, field, isNumber: field !== "manual_comment" });
      this.draft = `svm-course draft ${view.model.id} ${field}`;
      this.$notice = $('<div class="not-saved alert alert-danger" role="alert">');
      // A number box drops the comma from "0,5", and turns with the mouse wheel.
      if (this.isNumber) $input.attr({ type: "text", inputmode: "decimal" });
      $input.attr("autocomplete", "off").val(this.saved);
      this.shown = $input.val();
      $input.on("input", () => this.keepDraft()).on("blur change", () => this.save());
      const draft = JSON.parse(stored(this.draft));
      if (draft?.work === work && draft.over === this.saved) {
        $input.val(draft.text);
        this.warn("This was typed here earlier, and is saved when you leave its box.");
      } else if (draft && draft.text !== this.shown) {
        this.warn(`This box or the work has changed since you typed: ${draft.text}`);
        this.$notice.append(
          $('<button class="btn btn-xs pull-right">Dismiss</button>').click(() => this.settle()),
        );
      }
      boxes.push(this);
    }

    get saved() {
      const value = this.view.model.get(this.field);
      return this.isNumber ? (value === "" ? null : value) : (value ?? "");
    }

    get isTouched() {
      return this.$input.val() !== this.shown;
    }

    keepDraft() {
      if (!this.isTouched) return this.settle();
      stored(this.draft, JSON.stringify({ work, over: this.saved, text: this.$input.val() }));
    }

    settle() {
      stored(this.draft, null);
      this.$notice.detach();
    }

    warn(text) {
      this.view.$el.children(".panel-heading").after(this.$notice.text(`Not saved. ${text}`));
    }

    read(text) {
      if (!this.isNumber) return text;
      if (!text.trim()) return null;
      if (/^(\d+\.?\d{0,4}|\.\d{1,4})$/.test(text.trim())) return Number(text);
      throw new Error(`“${text}” is not a number of points. Type one with a point, such as 0.5.`);
    }

    // Resolves to whether the box and the gradebook now agree.
    save(confirms = false) {
      return (saves = saves.then(async () => {
        if (!this.isTouched && !confirms) return true;
        const { view, field } = this;
        const text = this.$input.val();
        try {
          const seen = { work, [field]: this.saved };
          const body = { [field]: this.read(text), seen, marker: stored("svm-course marker") };
          const headers = { "X-CSRFToken": getCookie("_xsrf") };
          const sent = { method: "PUT", headers, body: JSON.stringify(body), keepalive: true };
          const response = await fetch(view.model.url(), sent).catch(() => null);
          const row = await response?.json().catch(() => null);
          if (!response?.ok || !row) {
            throw new Error(
              row?.error ?? "Check that formgrader is running, and reload this page.",
            );
          }
          view.model.set({ [field]: row[field], needs_manual_grade: row.needs_manual_grade });
        } catch (error) {
          this.keepDraft();
          this.warn(error.message);
          return false;
        }
        this.shown = text;
        this.$notice.detach();
        this.keepDraft();
        view.animateSaving();
        view.animateSaved();
        return true;
      }));
    }

    give(value) {
      this.$input.val(value).focus();
      this.save(true);
    }
  }

  GradeUI.prototype.events = {
    "click .full-credit": function () {
      this.score.give(this.model.get("max_score"));
    },
    "click .no-credit": function () {
      if (this.extra.saved) this.extra.give(0);
      this.score.give(0);
    },
    "click .mark-graded": function () {
      this.score.save(true);
    },
  };
  GradeUI.prototype.render = function () {
    if (!this.$score.length) return;
    this.score ??= new Box(this, this.$score, "manual_score");
    this.extra ??= new Box(this, this.$extra_credit, "extra_credit");
    const waits = Boolean(this.model.get("needs_manual_grade"));
    this.$score.toggleClass("needs_manual_grade", waits);
    if (waits && this.score.saved !== null) this.$mark_graded.show();
    else this.$mark_graded.hide();
  };
  CommentUI.prototype.events = {};
  CommentUI.prototype.render = function () {
    if (this.$comment.length) this.box ??= new Box(this, this.$comment, "manual_comment");
  };

  // The page is left only once everything that was typed is saved.
  FormGrader.prototype.save = async function (leave) {
    const results = await Promise.all(boxes.map((box) => box.save()));
    if (results.every(Boolean)) leave();
    else boxes[results.indexOf(false)].$input.focus();
  };
  $(document).on("click", ".navbar a[href]", function (event) {
    event.preventDefault();
    formgrader.save(() => (window.location = this.href));
  });
  $(document).on("ajaxError", () =>
    $('<div class="alert alert-danger navbar-fixed-bottom" role="alert">')
      .text("The server did not answer. Check that it is running, and reload this page.")
      .appendTo("body"),
  );
  addEventListener("pageshow", (event) => event.persisted && location.reload());
})();
