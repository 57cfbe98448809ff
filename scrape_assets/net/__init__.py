"""HTTP, DNS and SMTP clients, with their pacing, retries and address guard."""
