"""Pictures of cards: a finding's way, a real automation, and a large map.

Their arrangement is known beforehand, so they need no Graphviz layout and cost linear time.
"""
