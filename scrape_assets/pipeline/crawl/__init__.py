"""The crawl stage: fetching each site's home and contact pages into the crawl store."""
