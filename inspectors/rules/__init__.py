"""The rules: one folder for each topic, and one file for each rule."""
