"""Time together: from sightings of people to company, interactions and traits."""
