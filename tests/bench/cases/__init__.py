"""The families of cases. Each module here has a list CASES."""
