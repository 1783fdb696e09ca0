"""HOL4, driven through `hol --zero`."""
