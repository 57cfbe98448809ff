"""The rules that give every source's values one spelling."""
