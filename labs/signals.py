from django.dispatch import Signal

# Sent inside the transaction, with `lab`, `now` and the `attempts` that it has just closed for, their rows held.
lab_closed = Signal()
