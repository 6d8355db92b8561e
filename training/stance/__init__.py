"""Training of the bundled Danish stance student."""
