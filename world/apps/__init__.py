"""The shipped apps. Each folder exports one `APP`."""
