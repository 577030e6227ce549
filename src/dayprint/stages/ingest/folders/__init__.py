"""Folders of photos: reading a card, summer time, and photos that are gone from it."""
