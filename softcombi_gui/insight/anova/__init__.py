"""The classical analysis of a designed experiment: a polynomial, its coefficients and its ANOVA."""
