"""Charts as plain data: a `Chart` is two axes and a list of marks.

Whoever has something to plot builds one, on any thread. There are three renderers: `svg.py` here for the report,
`ui/kit/chart_plot.py` for the window, and `insight/paper/figure.py` for a journal's figures. A new kind of mark joins
the `Mark` union, and the type checker then asks for its case in each. The package imports neither pandas nor Qt.
"""
