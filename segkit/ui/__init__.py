"""What the pages draw: a module or a folder for each."""
