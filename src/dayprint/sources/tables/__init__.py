"""Tables that people bring: label tables, diaries, rosters, vocabularies and coded samples."""
