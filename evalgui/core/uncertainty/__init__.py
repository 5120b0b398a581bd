"""How far the numbers can be trusted: intervals, resampling and guarantees."""
