"""What every playground shares: points to edit, settings, and a frame for each change."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from course_lib.playground.frame import Dot, Frame, Look, number
from course_lib.playground.geometry import window_around
from course_lib.playground.guard import Trouble, guarded
from course_lib.plots.street import CLASSES

MAX_POINTS = 200
NO_STREET = "No straight line separates the classes"
TWO_CLASSES = {label: Look(name, colour, shape) for label, colour, shape, name in CLASSES}
Event = dict[str, Any]


@dataclass
class Choice:
    """A setting: a slider if its options are numbers, and otherwise a row of buttons."""

    label: str
    options: list[Any]
    value: Any

    def __post_init__(self) -> None:
        if self.value not in self.options:
            self.options = sorted([*self.options, self.value])


class Scene(ABC):
    """A subclass draws. It may also have settings, buttons, handles and tools of its own."""

    title: str
    # What the marks mean, for the line under the plot and for the still picture's alt text.
    key: str
    axes = ("x₁", "x₂")
    same_scale = True

    def __init__(self, X: Any, y: Any, looks: dict[int, Look] = TWO_CLASSES) -> None:
        X, y = np.array(X, float), np.array(y)
        if X.ndim != 2 or X.shape[1] != 2 or y.shape != (len(X),) or not np.isfinite(X).all():
            raise ValueError("A playground needs N points of two finite numbers, and N labels.")
        if not 1 <= len(X) <= MAX_POINTS:
            raise ValueError(f"A playground takes 1 to {MAX_POINTS} points, not {len(X)}.")
        if not set(y.tolist()) <= set(looks):
            raise ValueError(f"This playground's labels are {sorted(looks)}.")
        self.looks = looks
        self.window = window_around(X, self.same_scale)
        self.height = self.window[3] - self.window[2]
        self._first = X, y.astype(float)
        self.reset()

    @abstractmethod
    def draw(self, frame: Frame) -> None:
        """Adds to a frame that has the points. After Trouble, what was drawn so far is shown."""

    def reset(self) -> None:
        """Goes back to how the playground opened."""
        self.X, self.y = (array.copy() for array in self._first)
        self.ids = list(range(len(self.y)))
        self._new_ids = count(len(self.y))
        self.settings: dict[str, Choice] = {}

    def changed(self, event: Event) -> None:  # noqa: B027
        """Hears that a point or a setting has changed."""

    def buttons(self) -> dict[str, str]:
        """The labels of the buttons, by the kind of event that they send."""
        return {}

    def tools(self) -> list[dict[str, Any]]:
        """What a click can do, besides taking hold of a point."""
        adding = [
            {"do": "add", "label": label, "text": "Add", "look": vars(look)}
            for label, look in self.looks.items()
        ]
        relabel = [{"do": "relabel", "text": "Relabel"}] if len(self.looks) > 1 else []
        return [*adding, *relabel, {"do": "delete", "text": "Delete"}]

    def respond(self, events: Iterable[Event] = ()) -> Frame:
        """Applies the events, and draws. An event of the kind k goes to the method `on_k`."""
        frame, troubles = Frame(self.window), []
        for event in events:
            try:
                # A point may have been deleted while the browser still showed it.
                if event.get("point") in [None, *self.ids]:
                    with guarded():
                        getattr(self, f"on_{event['do']}")(event)
            except Trouble as trouble:
                troubles.append(trouble)
        for id, at, label in zip(self.ids, self.X.tolist(), self.y.tolist(), strict=True):
            look = self.looks[int(label)]
            about = f"{look.name} at ({number(at[0])}, {number(at[1])})"
            frame.points.append(Dot(id, at, look, about))
        try:
            if not self.ids:
                raise Trouble("There are no points left. Add some, or press Reset.")
            with guarded():
                self.draw(frame)
        except Trouble as trouble:
            troubles.append(trouble)
        if troubles:
            frame.sentence, frame.trouble, frame.pace = str(troubles[0]), True, None
        return frame

    def need_both_classes(self) -> None:
        for label, look in self.looks.items():
            if label not in self.y:
                raise Trouble(
                    f"There is no point of {look.name}, and a street needs a class on each side. "
                    "Add one, or relabel one."
                )

    def inside(self, place: Any) -> np.ndarray:
        return np.clip(place, self.window[::2], self.window[1::2])

    def on_move(self, event: Event) -> None:
        self.X[self.ids.index(event["point"])] = self.inside(event["to"])
        self.changed(event)

    def on_add(self, event: Event) -> None:
        if len(self.ids) >= MAX_POINTS:
            raise Trouble(f"The playground holds at most {MAX_POINTS} points.")
        self.X = np.vstack([self.X, self.inside(event["to"])])
        self.y = np.append(self.y, event["label"])
        self.ids.append(next(self._new_ids))
        self.changed(event)

    def on_delete(self, event: Event) -> None:
        i = self.ids.index(event["point"])
        self.X, self.y = np.delete(self.X, i, axis=0), np.delete(self.y, i)
        del self.ids[i]
        self.changed(event)

    def on_relabel(self, event: Event) -> None:
        i, labels = self.ids.index(event["point"]), list(self.looks)
        self.y[i] = labels[(labels.index(int(self.y[i])) + 1) % len(labels)]
        self.changed(event)

    def on_set(self, event: Event) -> None:
        setting = self.settings[event["name"]]
        setting.value = setting.options[event["index"]]
        self.changed(event)

    def on_look(self, event: Event) -> None:  # noqa: B027
        """The browser only wants a frame."""

    def on_reset(self, event: Event) -> None:
        self.reset()

    def unused_settings(self) -> set[str]:
        """The settings that have no effect just now."""
        return set()


class SteppedScene(Scene):
    """A scene in which an algorithm runs, one step at a time."""

    def reset(self) -> None:
        super().reset()
        self.playing = False
        self.restart()

    @abstractmethod
    def restart(self) -> None:
        """Puts the algorithm back at its start, and leaves the points where they are."""

    @abstractmethod
    def on_step(self, event: Event) -> None: ...

    def buttons(self) -> dict[str, str]:
        return {"play": "Pause" if self.playing else "Play", "step": "Step", "restart": "Rewind"}

    def on_play(self, event: Event) -> None:
        self.playing = not self.playing

    def on_tick(self, event: Event) -> None:
        if self.playing:
            self.on_step(event)

    def on_restart(self, event: Event) -> None:
        self.restart()
