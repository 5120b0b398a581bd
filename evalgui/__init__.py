"""Judge a classifier and choose its threshold."""

__version__ = "0.1.0"
