"""Models: providers, prices, the meter and the one typed call."""
