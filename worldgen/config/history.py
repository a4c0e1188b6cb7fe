"""The config's `history`: the steps that changed a world's ground, each written as a phrase."""

import re
from typing import Any, Literal, NamedTuple

from worldgen.core.fields.field import PLAIN_NAME

_FRACTION = r"(?:0?\.\d+|[01](?:\.0*)?|\d(?:\.\d+)?e-\d+)"
_STEP = re.compile(rf"(edit) ([1-9]\d*)|(sea) ({_FRACTION})|(stage) ({PLAIN_NAME})")


class Step(NamedTuple):
    """`subject` is an edit's number in `sketch.edits`, a water fraction, or a stage's name."""

    kind: Literal["edit", "sea", "stage"]
    subject: Any

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"


def parse_step(text: str) -> Step:
    if not (found := _STEP.fullmatch(" ".join(text.lower().split()))):
        raise ValueError("list steps such as ['edit 1', 'sea 0.8', 'stage craters']")
    kind: Any
    kind, subject = filter(None, found.groups())
    return Step(kind, {"edit": int, "sea": float, "stage": str}[kind](subject))


def checked_history(texts: tuple[str, ...]) -> tuple[str, ...]:
    """The steps in their standard spelling."""
    steps = list(map(parse_step, texts))
    edits, stages = subjects(steps, "edit"), subjects(steps, "stage")
    if edits != list(range(1, len(edits) + 1)):
        raise ValueError("number the edits in order from 1; to drop one, change sketch.edits")
    if len(set(stages)) < len(stages):
        raise ValueError("list each stage once")
    return tuple(map(str, steps))


def subjects(steps: list[Step], kind: str) -> list[Any]:
    return [step.subject for step in steps if step.kind == kind]
