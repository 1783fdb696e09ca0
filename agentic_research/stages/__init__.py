"""The stages: async functions from typed input to typed output."""
