"""The classification tasks, their allowed labels and the aliases of their models."""

MULTILINGUAL = "mul"
"""The language code of a model that serves every language."""
CHAMPION_ALIAS, TEXT_ONLY_ALIAS = "champion", "text_only"
"""The aliases in MLflow's registry."""
UNRELATED = "unrelated"
"""The stance label of a quote that is not about the target, and therefore has no stance on it."""
EMOTIONS = ("anger", "anticipation", "disgust", "fear", "joy", "sadness", "surprise", "trust")
OPINION_LABEL_DESCRIPTIONS = (
    "a fact, a question, a procedure or a courtesy",
    "what the writer thinks should be done",
    "the writer's own judgement of something",
    "something that the writer puts forward as an option",
    "what the writer thinks will happen",
)
"""In the order of the task's labels."""
BILL_GUIDELINES = "Towards the bill or petition itself, not the report on it."

LABELS_BY_TASK: dict[str, tuple[str, ...]] = {
    "stance": ("for", "against", "neutral", UNRELATED),
    "polarity": ("positive", "neutral", "negative"),
    "opinion": ("none", "advice", "opinion", "suggestion", "expectation"),
    "relevance": ("relevant", "irrelevant"),
    "emotion": ("present", "absent"),
    # The labels of these three are the names of targets and of types, which users extend.
    "subtopic": (),
    "role": (),
    "employer": (),
}
