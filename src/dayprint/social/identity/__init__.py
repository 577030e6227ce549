"""Who is who: from faces to people, with the user's decisions on top."""
