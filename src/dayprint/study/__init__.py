"""The store: a private folder with one SQLite file, thumbnails and cached results."""
