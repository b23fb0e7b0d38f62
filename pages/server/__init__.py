"""What the web server adds to Streamlit's own: routes, middleware and sign-in."""
