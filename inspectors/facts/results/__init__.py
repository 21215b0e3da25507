"""The results of the calculators, the planner and a comparison."""
