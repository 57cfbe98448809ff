"""Speed, memory and accuracy measurements. See docs/benchmarks.md."""
