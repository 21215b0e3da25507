"""The release of Servescope."""

__version__ = "0.1.0"
