"""Charts as plain data: a `Chart` is two axes and a list of marks.

Whoever has something to plot builds one, on any thread. There are two renderers: `svg.py` here, for the report, and
`ui/kit/chart_plot.py`, for the window. A new kind of mark joins the `Mark` union, and the type checker then asks for
its case in each. The package imports NumPy, but neither pandas nor Qt.
"""
