"""The three ways to search for patterns: robust, paper and dbscan."""
