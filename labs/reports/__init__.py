"""A report on a person's own predictions: upload a file, choose its columns, and read the result of a job."""
