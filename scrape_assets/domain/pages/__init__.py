"""Rules that say what a fetched reply is: a page, a refusal, a parked domain or an empty shell."""
