"""Labels or scores from further files, matched on an ID."""
