"""What upper apps may need to act on. Each is sent inside the transaction that makes the change."""

from django.dispatch import Signal

# With `membership`, which is no longer active.
membership_stopped = Signal()
# With `item`, an original that was just rejected or withdrawn.
original_dropped = Signal()
# With `actor`, `user` and `write_off`. A receiver refuses by raising.
pre_anonymise = Signal()
# With `user`.
post_anonymise = Signal()
