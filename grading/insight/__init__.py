"""How a class is getting on with a lab."""
