"""The Python in Code nodes: what it can do, and where each field of its result comes from."""
