from django.dispatch import Signal

# Sent inside a takedown's transaction, with the `releases` that it changed.
post_takedown = Signal()
