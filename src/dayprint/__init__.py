"""Routines and social life from wearable-camera photos."""
