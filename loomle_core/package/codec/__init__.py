"""The byte layouts of a package. Each is described once, as a Codec that both reads and writes."""
