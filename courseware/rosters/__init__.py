"""Class lists, as learning platforms and registrars save them."""
