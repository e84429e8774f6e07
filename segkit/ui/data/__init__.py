"""The Data page: files coming in, and the projects."""
