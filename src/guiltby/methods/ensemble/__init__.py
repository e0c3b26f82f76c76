"""The default method: kernel ridge regression and votes, combined by boosted trees."""
