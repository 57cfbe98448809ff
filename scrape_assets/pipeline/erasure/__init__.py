"""Erasing forgotten and expired contacts from every part of the data folder."""
