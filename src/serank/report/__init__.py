"""What a notebook shows and saves, and the pages made from it."""
