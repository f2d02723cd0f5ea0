"""What the vote does with nonsense, with attacks, with blanks, and between two patients."""
