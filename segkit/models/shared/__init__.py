"""The interface of a model, and what several models use."""
