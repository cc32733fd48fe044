"""The Asset Domain: find assets and save their packages."""
