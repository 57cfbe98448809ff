"""The validation stage: checking addresses, choosing each listing's contacts, and scoring it."""
