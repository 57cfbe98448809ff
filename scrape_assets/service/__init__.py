"""What a user can do, shared by the command line and the API."""
