"""Describing and scoring patterns, whichever method found them."""
