"""The state machine that takes each conjecture through the stages."""
