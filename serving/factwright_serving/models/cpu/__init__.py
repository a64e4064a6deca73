"""A small engine for machines without a GPU: transformers, with batching and constrained replies."""
