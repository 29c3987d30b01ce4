"""Pictures, recordings and subtitles. Only `files` and `subtitles` work without the extra."""
