"""Each mode takes over the side panel and some keys, until it is closed."""
