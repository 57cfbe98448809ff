"""The polite HTTP client and the DNS resolver, with their pacing, retries and address guard."""
