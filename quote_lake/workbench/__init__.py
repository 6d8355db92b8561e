"""The Flask web application for exploring, selecting, labelling and reviewing."""
