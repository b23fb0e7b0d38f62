"""Tables, all in one style."""

from typing import Any

import pandas as pd
import streamlit as st


def show_table(frame: pd.DataFrame, titles: dict[str, Any] | None = None, **options: Any) -> None:
    """Counts are grouped in thousands. `titles` renames columns, or configures them."""
    counts = [name for name in frame.select_dtypes("integer") if str(name).lower() != "row"]
    config: dict[str, Any] = {name: name.capitalize() for name in frame} | (titles or {})
    for name in (name for name in counts if isinstance(config[name], str)):
        config[name] = st.column_config.NumberColumn(config[name], format="localized")
    st.dataframe(frame, hide_index=True, row_height=30, column_config=config, **options)
