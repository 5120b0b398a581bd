"""The rows behind a number: listed, searched, sorted and fetched in pages."""
