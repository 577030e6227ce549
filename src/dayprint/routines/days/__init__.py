"""Describing days: their events, time use, transitions and regularity."""
