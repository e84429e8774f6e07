"""What is known of the language: its morphemes, their order, and the user's rulings."""
