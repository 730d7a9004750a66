"""What may be written at the cursor, with a module for each sort of place."""
