"""The nodes of a design. Each class is a tag of the design file, and each field an attribute."""
