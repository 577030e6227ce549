"""The default method: contexts that keep to a time of day, each tested against chance.

Unless a comment says otherwise, the numbers in this package were set by judgement on simulated
wearers, with the four real label tables in view. docs/benchmarks/routines.md scores them together.
"""
