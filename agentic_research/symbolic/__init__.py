"""Mathematics with no model: notation, closed forms, and repairs of false claims."""
