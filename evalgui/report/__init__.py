"""Results become files: reports, exports and projects."""
