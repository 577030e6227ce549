"""The stages of a run, in their order. `run` calls them, and each imports only earlier ones.

1. `ingest`: whose a source is, and what in it is new, changed or gone.
2. `label`: waiting photos through the models.
3. `read`: from a wearer's stored rows to their timeline.
4. `assign`: each face to a person.
5. `analyse`: routines and social life, into the cache.
6. `publish`: the tables and the report.
"""
