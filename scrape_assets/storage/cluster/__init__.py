"""What the machines of a cluster share: a bucket and Redis. Needs the `cluster` extra."""
