"""The sandbox, the proofs, sheets and verdicts."""
