"""The page of case studies."""
