"""Where users' stages go among ours."""

from collections.abc import Sequence

from worldgen.core.stage import Stage
from worldgen.plugins.user_stage import UserStage


def in_order(ours: Sequence[Stage], users: Sequence[UserStage]) -> list[Stage]:
    """A field's writers go in the order given, and then its readers.

    The exception is a user's stage that reads a field in order to help a later one change it.
    """
    stages = [*ours, *users]
    reads = [{field.name for field in stage.reads} for stage in stages]
    writes = [{field.name for field in stage.writes} for stage in stages]
    after = [
        {j for j in range(i) if writes[j] & (reads[i] | writes[i])} for i in range(len(stages))
    ]

    def needs(first: int) -> set[int]:
        found: set[int] = set()
        todo = [first]
        while todo:
            new = after[todo.pop()] - found
            found |= new
            todo += new
        return found

    for i, stage in enumerate(stages):
        for j in range(max(i + 1, len(ours)), len(stages)):
            shared = writes[j] & reads[i] - writes[i]
            if shared and i not in needs(j):
                after[i].add(j)
            elif shared and (i < len(ours) or not any(shared <= each for each in writes[:i])):
                raise users[j - len(ours)].error(
                    f"writes {min(shared)}, but needs the result of {stage.name}, which reads it. "
                    "Write a new field, or read only what comes before."
                )

    placed: dict[int, Stage] = {}

    def place(i: int) -> None:
        if i not in placed:
            for j in sorted(after[i]):
                place(j)
            placed[i] = stages[i]

    for i in range(len(stages)):
        place(i)
    return list(placed.values())
