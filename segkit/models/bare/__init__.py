"""What the models for bare words share: spelling, background work, the memo and labelling."""
