"""The sequence search tools, behind one interface. `guiltby.evidence.homology` drives them."""
