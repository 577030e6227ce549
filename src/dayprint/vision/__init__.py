"""From pixels to embeddings, labels and faces; fetching and running the models."""
