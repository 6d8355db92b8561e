"""Exceptions whose message is shown to the user."""


class LakeError(Exception):
    """An error that the user can fix. Commands print its message without a traceback."""


class UnreadableFileError(LakeError):
    """A file cannot be parsed. It becomes a `failed` row in `files`, and the run continues."""


class NoContentError(LakeError):
    """A file is valid but has nothing to extract. It becomes a `skipped` row in `files`."""


class ModelUnavailableError(LakeError):
    """A model or its server is unavailable. The run skips the work that needs it and continues."""

    def __init__(self, message: str, model: str = "") -> None:
        super().__init__(message)
        self.model = model
