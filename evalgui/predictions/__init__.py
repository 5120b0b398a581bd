"""A table and the roles of its columns become arrays of labels and scores."""
