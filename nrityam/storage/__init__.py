"""Where files are kept: on disk or in a bucket, and for a while as temporary files."""
