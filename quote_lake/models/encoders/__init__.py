"""Pretrained models: downloading, fast inference and the cache of their outputs."""
