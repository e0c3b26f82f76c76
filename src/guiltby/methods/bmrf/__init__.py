"""A Bayesian Markov random field with protein domains (Kourmpetis et al. 2011)."""
