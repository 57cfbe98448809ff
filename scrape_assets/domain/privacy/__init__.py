"""The rules for suppressing and forgetting contacts."""
