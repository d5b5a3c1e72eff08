from django.dispatch import Signal

# Sent inside the transaction, with the `seat` that was a member of staff's and is now a student's.
became_student = Signal()
# Sent inside the transaction, with the `course`, the ids of the `seats` whose section has changed, and `now`.
seats_moved = Signal()
# Sent by each worker every few seconds, with `now`.
clock = Signal()
