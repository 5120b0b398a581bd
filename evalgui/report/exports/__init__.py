"""Files for other programs and later use: decisions, the rule, projects and tallies."""
