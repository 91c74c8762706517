"""D- and I-optimal designs, for a polynomial in the factors."""
