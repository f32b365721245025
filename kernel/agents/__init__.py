"""Two agents that speak the protocol: one plays a script, and one asks a model on the CPU."""
