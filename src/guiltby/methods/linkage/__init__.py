"""The functional linkage graph and Boltzmann machine of Chen and Xu (2004)."""
