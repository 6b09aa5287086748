"""Characters, their conditions and the passing of time, as pure functions of an immutable cast."""
