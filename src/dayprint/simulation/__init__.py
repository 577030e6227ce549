"""Simulated wearers with planted habits, for the demo, tests and benchmarks."""

from dayprint.simulation.camera import Camera
from dayprint.simulation.lives import Habit, Life, Situation, simulate
from dayprint.simulation.wearers import demo_cohort, life_at_home, life_without_hours, random_life

__all__ = [
    "Camera",
    "Habit",
    "Life",
    "Situation",
    "demo_cohort",
    "life_at_home",
    "life_without_hours",
    "random_life",
    "simulate",
]
