"""Green's function propagation with correlated labels, and the methods it was compared with."""
