"""The training data and script of the pretrained opinion model."""
