"""Python imports this as it starts, in each process of a test under Windows' rules."""

from scrape_assets_tests.platforms.windows_rules import impose

impose()
