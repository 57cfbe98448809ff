"""What one page says: its contacts, its links and its kind. No files, network or clock."""
