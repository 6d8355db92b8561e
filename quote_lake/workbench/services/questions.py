"""The labelling questions: each combination of task and target, with its labels and guidelines."""

from dataclasses import dataclass

from quote_lake.core.labels import BILL_GUIDELINES, EMOTIONS, LABELS_BY_TASK, OPINION_LABEL_DESCRIPTIONS
from quote_lake.models.registry import TASKS
from quote_lake.schemas.inputs import Decision
from quote_lake.workbench.services.snapshot import SnapshotReader

BILLS_TARGET = "*"
"""A wildcard for each quote's own target: bills, and any other target that the settings do not define."""


@dataclass(frozen=True)
class LabelQuestion:
    task: str
    target: str | None
    labels: tuple[str, ...]
    topic: str | None = None
    label_descriptions: tuple[str, ...] = ()
    """In the order of `labels`."""
    guidelines: str = ""
    excluded_targets: tuple[str, ...] = ()
    """The targets that `BILLS_TARGET` does not match."""

    def matches(self, task: str | None, target: str | None) -> bool:
        if self.target == BILLS_TARGET:
            return task == self.task and target not in self.excluded_targets
        return (task, target) == (self.task, self.target)

    def select_answers(self, decisions: list[Decision]) -> list[Decision]:
        return [label for label in decisions if label.kind == "label" and self.matches(label.task, label.target)]

    @property
    def description(self) -> str:
        return TASKS[self.task][0].description if self.task in TASKS else ""


def list_questions(snapshot: SnapshotReader) -> list[LabelQuestion]:
    return snapshot.get_or_compute("questions", lambda: _build_questions(snapshot))


def find_question(snapshot: SnapshotReader, task: str | None, target: str | None) -> LabelQuestion | None:
    """Return the question that a label on `task` and `target` answers, or None if the workbench has none."""
    return next((question for question in list_questions(snapshot) if question.matches(task, target)), None)


def _build_questions(snapshot: SnapshotReader) -> list[LabelQuestion]:
    targets = snapshot.fetch_rows("from targets order by topic, target")
    questions = [
        LabelQuestion(
            "stance",
            row.target,
            LABELS_BY_TASK["stance"],
            row.topic,
            (row.for_means, row.against_means),
            row.guidelines,
        )
        for row in targets
    ]
    configured_targets = tuple(row.target for row in targets)
    questions.append(
        LabelQuestion(
            "stance",
            BILLS_TARGET,
            LABELS_BY_TASK["stance"],
            guidelines=BILL_GUIDELINES,
            excluded_targets=configured_targets,
        )
    )
    for (topic,) in snapshot.fetch_rows("select topic from topics order by topic"):
        questions.append(LabelQuestion("relevance", topic, LABELS_BY_TASK["relevance"], topic))
        if len(topic_targets := tuple(row.target for row in targets if row.topic == topic)) > 1:
            questions.append(LabelQuestion("subtopic", topic, topic_targets, topic))
    questions.append(LabelQuestion("polarity", None, LABELS_BY_TASK["polarity"]))
    questions.append(
        LabelQuestion("opinion", None, LABELS_BY_TASK["opinion"], label_descriptions=OPINION_LABEL_DESCRIPTIONS)
    )
    questions += [LabelQuestion("emotion", emotion, LABELS_BY_TASK["emotion"]) for emotion in EMOTIONS]
    for task in ("role", "employer"):
        types = snapshot.fetch_rows("select distinct type from type_rules where field = $task order by type", task=task)
        questions.append(LabelQuestion(task, None, tuple(row.type for row in types)))
    return questions
