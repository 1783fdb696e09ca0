"""From a rough mathematical idea to conjectures and kernel-checked proofs or disproofs."""
