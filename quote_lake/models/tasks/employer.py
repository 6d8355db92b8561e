"""The task that predicts the type of a speaker's employer."""

from quote_lake.models.tasks.speaker_type import create_speaker_type_task

TASK = create_speaker_type_task("employer", "Which type of employer a quote's words suggest that its speaker has.")
