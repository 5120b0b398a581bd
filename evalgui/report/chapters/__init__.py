"""What a report says about each subject, in words and as JSON."""
