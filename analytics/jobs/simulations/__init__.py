"""The jobs that a lab's `simulate` block can start."""
