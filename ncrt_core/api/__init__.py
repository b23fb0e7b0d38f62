"""The Python way in. It adapts frames, arrays and masks, and leaves the work to the session."""
