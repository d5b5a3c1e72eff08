from django.dispatch import Signal

# Sent inside the transaction, with `lab`, `now` and the `attempts` that it has just closed for, their rows held.
lab_closed = Signal()
# Sent likewise, with `lab` and held `attempts`, when the dates or the settings that their grades rest on have changed.
terms_changed = Signal()
