"""The cascade of homology, interactions and composition of Huang et al. (2016)."""
