"""What comes of an audit: its progress, its bound, its tables and the corrected release."""
