"""What a rule is, and the engine that loads, matches, folds and ranks the rules."""
