"""The observed time of one wearer, in the forms that every later step reads."""
