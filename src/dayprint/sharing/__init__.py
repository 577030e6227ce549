"""What leaves a study: the export, and copies of approved photos."""
