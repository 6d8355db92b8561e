"""The question that the annotator is asked for each task and target, built from the lake's own definitions."""

from dataclasses import dataclass

from quote_lake.core.labels import BILL_GUIDELINES, LABELS_BY_TASK, OPINION_LABEL_DESCRIPTIONS, UNRELATED
from quote_lake.models.annotator.prompts import Question
from quote_lake.settings.topics import TargetSettings, TopicSettings

DATA_SET_SOURCE = "data set"
STANCE_INSTRUCTIONS = f"""\
Question: which stance does the speaker take on {{subject}}?

A stance need not be stated outright. It shows in the measures that the speaker proposes, defends or rejects, in whom \
they praise or attack and for what, and in what they present as a problem. Code the speaker's own view, not a view \
that they report, question or mock. Do not guess it from who the speaker might be.

If "source" is "{DATA_SET_SOURCE}", a researcher collected the quote for this target, and its surrounding text is \
lost. Read vague words such as "this" or "the proposal" as referring to the target, and answer {UNRELATED} only if \
the quote cannot be about it."""
MASK_NOTE = "Words that state a stance outright may be masked. Infer the stance from the arguments."


@dataclass(frozen=True)
class Codebook:
    topics: dict[str, TopicSettings]
    speaker_types: dict[str, list[str]]
    """The labels of the tasks `role` and `employer`."""

    def build_question(self, task: str, target: str | None) -> Question | None:
        """Return the question of `task` on `target`, or None if the lake does not define that combination."""
        topic = self.topics.get(target or "")
        labels = dict.fromkeys(LABELS_BY_TASK[task], "")
        match task:
            case "stance" if target:
                return self._build_stance_question(target)
            case "relevance" if topic:
                instructions = "\n".join(
                    [
                        f'Question: is the quote itself about the topic "{target}"? It is not enough that the '
                        "surrounding text is, or that a keyword occurs in another sense.",
                        f"Keywords of the topic: {topic.search}",
                        *(f"It includes {_describe_target(definition)}." for definition in topic.targets.values()),
                    ]
                )
            case "subtopic" if topic and len(topic.targets) > 1:
                instructions = f'Question: which part of the topic "{target}" is the quote mainly about?'
                labels = {name: _describe_target(definition) for name, definition in topic.targets.items()}
            case "polarity":
                instructions = "Question: what is the overall tone of the quote? A plain statement of fact is neutral."
            case "emotion" if target:
                instructions = f"Question: does the speaker express {target} in the quote?"
            case "opinion":
                instructions = (
                    "Question: is this sentence from a government document a personal policy opinion of its writer, "
                    "and of which kind? Arranging the work, such as proposing a meeting, is none."
                )
                labels = dict(zip(labels, OPINION_LABEL_DESCRIPTIONS, strict=True))
            case "role" | "employer":
                instructions = f"Question: which type of {task} do the words suggest that the speaker has?"
                labels = dict.fromkeys(self.speaker_types[task], "")
            case _:
                return None
        return Question(task, target, instructions, labels)

    def _build_stance_question(self, target: str) -> Question:
        topic_name = next((name for name, topic in self.topics.items() if target in topic.targets), None)
        if topic_name:
            subject, definition = (
                f'the target "{target}" of the topic "{topic_name}"',
                self.topics[topic_name].targets[target],
            )
        else:
            guidelines = f"{BILL_GUIDELINES} {MASK_NOTE}"
            subject = f'the target "{target}"'
            definition = TargetSettings(for_means="supports it", against_means="opposes it", guidelines=guidelines)
        sections = [STANCE_INSTRUCTIONS.format(subject=subject)]
        if definition.guidelines.strip():
            sections.append(f"Guidelines:\n{definition.guidelines.strip()}")
        labels = {
            "for": f"the speaker {definition.for_means}",
            "against": f"the speaker {definition.against_means}",
            "neutral": "the quote is about the target, but leans neither way",
            UNRELATED: "the quote is not about the target",
        }
        return Question("stance", target, "\n\n".join(sections), labels)


def _describe_target(definition: TargetSettings) -> str:
    return f"whether a speaker {definition.for_means}, or {definition.against_means}"
