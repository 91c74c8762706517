"""Compiled (numba) operators on one recipe at a time. Callers use them through `search.moves`.

Start with `workspace`, which defines the names that all of them share, and then `legal`, the repair operator. Sampling,
mutation and crossover each write a target recipe, which may break constraints, and leave the rest to that repair.
"""
