"""What maintainers run. None of it is in the wheel."""
