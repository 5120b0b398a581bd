"""The pages of the Bands tab: what happens if the threshold moves."""
