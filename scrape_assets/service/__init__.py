"""What a user can do, shared by the command line, the API and the assistant."""
