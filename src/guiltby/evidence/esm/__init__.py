"""ESM-2, written for speed at inference. `guiltby.evidence.embeddings` drives it."""
