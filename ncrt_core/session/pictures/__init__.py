"""What a still map or timeline shows, for Plotly in Python and for SVG in the report."""
