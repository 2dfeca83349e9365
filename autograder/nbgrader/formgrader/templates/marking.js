(() => {
  // An answer that a person marks is the only kind of cell with both a score and a comment.
  const WRITTEN = ".nbgrader_cell:has(.score):has(.comment)";
  const stock = { ...FormGrader.prototype };

  // formgrader takes the keyboard when MathJax is done. There is no MathJax, so wait instead for
  // the saved marks, which would overwrite anything typed before they arrive.
  const whenLoaded = (listener) =>
    $(document).one("ajaxStop", () => {
      window.scrollTo(0, formgrader.getScrollPosition());
      listener("End");
    });
  window.MathJax = { Hub: { Startup: { signal: { Interest: whenLoaded } } } };

  FormGrader.prototype.setIndexFromUrl = function () {
    stock.setIndexFromUrl.call(this);
    const score = $(WRITTEN).find(".score").first();
    // Index 0 is the Next link, at the top of the lesson.
    if (this.current_index === 0 && score.length) {
      this.last_selected = score;
      this.setCurrentIndex();
    }
  };

  // Show the question and the rubric too, as far as they leave room for the answer.
  FormGrader.prototype.getScrollPosition = function () {
    const answer = this.last_selected.closest(WRITTEN).closest(".cell");
    if (!answer.length) return stock.getScrollPosition.call(this);
    const question = answer.prevAll(".cell").not(":has(.alert)").first();
    const bar = $(".navbar").outerHeight() + 8;
    const top = answer.offset().top;
    const showsQuestion = (question.length ? question.offset().top : top) - bar;
    const showsComment = top + answer.outerHeight() - window.innerHeight;
    return Math.min(top - bar, Math.max(showsQuestion, showsComment));
  };

  // As a live notebook, the student's code would be one key away from running with no sandbox.
  window.linkTo = () => (_, link) => $(link).removeAttr("title")[0];
})();
