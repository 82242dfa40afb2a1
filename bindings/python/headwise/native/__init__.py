"""For other languages: builds the core as a library that needs no Python, and serves Unity's Python back end."""
