"""One file for each format. A released one never changes."""
