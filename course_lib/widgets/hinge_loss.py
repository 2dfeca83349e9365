"""The widget of lesson 01."""

from course_lib.plots.hinge_loss import draw_scores
from course_lib.plots.style import Drawing, figure
from course_lib.widgets.explorer import explore, slider


def explore_scores() -> None:
    explore(
        _draw,
        cat=slider("cat's score", -10, 25, 13, 1),
        dog=slider("dog's score", -10, 25, 11, 1),
        delta=slider("Δ", 0, 15, 10, 1),
    )


def _draw(cat: int, dog: int, delta: int) -> Drawing:
    fig, axes = figure(size=(6, 3.4))
    scores, names = [cat, -7, dog], ["cat (true)", "ship", "dog"]
    draw_scores(axes, scores, names, delta)
    verdict = "right" if cat > max(scores[1:]) else "a tie" if cat == max(scores[1:]) else "wrong"
    axes.set(ylim=(-26, 30), title=f"The prediction is {verdict}")
    axes.legend(loc="lower right")
    return fig, (
        f"Scores as bars: cat {cat}, ship -7, dog {dog}. A dashed line lies {delta} below the "
        "cat's score, and whatever part of a rival passes it is hatched as that rival's cost."
    )
