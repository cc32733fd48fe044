"""The Graph Domain: the nodes, pins and links of Blueprint graphs."""
