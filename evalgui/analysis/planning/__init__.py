"""From assumptions and a pilot to the size of the next study."""
