from django.dispatch import Signal

# Sent inside the transaction, with the `seat` that was a member of staff's and is now a student's.
became_student = Signal()
