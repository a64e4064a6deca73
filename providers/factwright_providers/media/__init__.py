"""Pictures and videos: decoding, matching, searching and reading them."""
