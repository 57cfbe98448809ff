"""Whose site it is: each listing judged against what was read, with no I/O."""
