"""The local app, in which a study is reviewed, corrected and searched."""

from dayprint.app.server import serve_study

__all__ = ["serve_study"]
