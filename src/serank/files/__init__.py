"""Reading and writing tables, and finding the public datasets."""
