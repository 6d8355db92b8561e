"""The polarity and emotion tasks, which need no user labels, and tone clustering."""
