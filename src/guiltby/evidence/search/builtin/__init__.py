"""The search that needs nothing but pip: spaced seeds, then gapped extension as in BLAST.

It masks and scores as DIAMOND does, so that a model trained on either's hits suits the other's.
"""
