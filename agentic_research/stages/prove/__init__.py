"""Prove what automation could not, cheapest way first, stopping at the first certificate."""
