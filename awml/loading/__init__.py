"""From paths to documents: finding files, decoding them, and seeing which files refs name."""
