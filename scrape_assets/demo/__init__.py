"""A small loopback web with its own DNS, for the demo and the tests."""
