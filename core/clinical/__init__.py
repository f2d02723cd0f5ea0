"""What a field is, and how entered values become validated patients."""
