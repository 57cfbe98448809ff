"""The contacts that are suppressed or forgotten, and how to recognise them in any text."""
