"""The task that predicts the type of a speaker's role."""

from quote_lake.models.tasks.speaker_type import create_speaker_type_task

TASK = create_speaker_type_task("role", "Which type of role a quote's words suggest that its speaker has.")
