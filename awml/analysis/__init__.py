"""Each question about the graph, answered once for rules, drawings and reports alike."""
