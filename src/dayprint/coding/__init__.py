"""A study's own schemes, and how well labels agree with people's coding."""
