"""Label tables: pairing their rows with stored ones, and comparing their versions."""
