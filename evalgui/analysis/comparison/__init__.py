"""Which models are compared, and the paired tests between them."""
